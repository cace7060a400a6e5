#include <gtest/gtest.h>

#include <vector>

#include "takeover/protocol.hpp"

namespace pyext::takeover {
namespace {

Role role_of(const std::vector<const char*>& argv) { return read_invocation(argv).role; }

TEST(Takeover, KnowsTheProcessesThatBuild) {
    EXPECT_EQ(role_of({"/v/bin/python3", "/p/_in_process.py", "build_wheel"}), Role::hook_caller);
    EXPECT_EQ(role_of({"python", "-c", "import sys\nsys.path = []\nimport x as backend\n"}),
              Role::hook_caller);
    EXPECT_EQ(role_of({"python", "-uc", "import setuptools; exec('setup.py')"}),
              Role::inline_setup);
    EXPECT_EQ(role_of({"python", "-W", "ignore", "sub/setup.py", "sdist"}), Role::setup_script);
    EXPECT_EQ(read_invocation(std::vector{"python", "-I", "-X", "utf8", "setup.py"}).options_end,
              4);
}

TEST(Takeover, LeavesOtherProcessesAlone) {
    EXPECT_EQ(role_of({}), Role::none);
    EXPECT_EQ(role_of({"cat", "setup.py"}), Role::none);
    EXPECT_EQ(role_of({"python", "-m", "pytest", "setup.py"}), Role::none);
    EXPECT_EQ(role_of({"python", "lint.py", "setup.py"}), Role::none);
    EXPECT_EQ(role_of({"python", "-c"}), Role::none);
}

}  // namespace
}  // namespace pyext::takeover
