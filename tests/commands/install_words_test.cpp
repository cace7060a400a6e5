#include "commands/install/install_words.hpp"

#include <gmock/gmock.h>

namespace pyext::commands {
namespace {

TEST(InstallWords, DollarVariablesGetBraces) {
    EXPECT_EQ(with_braced_variables("$base/lib/$py_2.x"), "{base}/lib/{py_2}.x");
    EXPECT_EQ(with_braced_variables("a$/$1$$b$"), "a$/$1${b}$");
    EXPECT_EQ(with_braced_variables(""), "");
}

TEST(InstallWords, DevelopPassesItsOptionsToPip) {
    DevelopOptions options;
    options.install_dir = "a b";
    options.no_deps = true;
    EXPECT_EQ(text::join(develop_command("py", options), "|"),
              "py|-m|pip|install|--use-pep517|--no-build-isolation|--no-deps|--target=a b|"
              "--editable|.");
}

}  // namespace
}  // namespace pyext::commands
