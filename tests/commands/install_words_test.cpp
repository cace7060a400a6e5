#include "commands/install/install_words.hpp"

#include <gmock/gmock.h>

namespace pyext::commands {
namespace {

TEST(InstallWords, DollarVariablesGetBraces) {
    EXPECT_EQ(with_braced_variables("$base/lib/$py_2.x"), "{base}/lib/{py_2}.x");
    EXPECT_EQ(with_braced_variables("a$/$1$$b$"), "a$/$1${b}$");
    EXPECT_EQ(with_braced_variables(""), "");
}

}  // namespace
}  // namespace pyext::commands
