#include "os/remedies.hpp"

#include <gtest/gtest.h>

namespace pyext::os {
namespace {

TEST(Remedies, NameTheDistributionAndThePython) {
    EXPECT_EQ(remedy_for_module("skbuild", {"/env/python"}),
              "install scikit-build with `/env/python -m pip install scikit-build`");
    EXPECT_EQ(remedy_for_keyword("cffi_modules", {"/my env/python"}),
              "install cffi with `'/my env/python' -m pip install cffi`");
}

TEST(Remedies, NeverGuessAPackage) {
    EXPECT_FALSE(remedy_for_module("build_helpers", {"python"}));
    EXPECT_FALSE(remedy_for_module("Cython.Removed", {"python"}));
    EXPECT_FALSE(remedy_for_keyword("", {"python"}));
    EXPECT_FALSE(remedy_for_program("./generate"));
}

TEST(Remedies, KnowAProgramByItsPathAndPlatform) {
    EXPECT_EQ(remedy_for_program("/usr/bin/x86_64-linux-gnu-g++"), remedy_for_program("c++"));
    EXPECT_EQ(remedy_for_program("swig"), "install SWIG (`pip install swig`)");
}

}  // namespace
}  // namespace pyext::os
