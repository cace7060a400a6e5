#include "interpreters/pythons.hpp"

#include <gtest/gtest.h>

namespace pyext::interpreters {
namespace {

TEST(TargetPython, ReadsVersionsFromNames) {
    EXPECT_EQ(version_in_name("libpython3.11.so.1.0"), "3.11");
    EXPECT_EQ(version_in_name("libpython3.13t.so.1.0"), "3.13t");
    EXPECT_FALSE(version_in_name("libpython3.so"));
    EXPECT_FALSE(version_in_name("ipython3.11"));
}

}  // namespace
}  // namespace pyext::interpreters
