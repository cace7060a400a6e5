#include <gtest/gtest.h>

#include <vector>

#include "takeover/python_command.hpp"

namespace pyext::takeover {
namespace {

Role role_of(const std::vector<const char*>& argv) { return read_invocation(argv).role; }

TEST(Takeover, KnowsTheProcessesThatBuild) {
    EXPECT_EQ(role_of_script(std::vector{"script.py", "build_wheel"},
                             "environ['X_BUILD_BACKEND']\ndef build_wheel(folder):"),
              Role::hook_caller);
    EXPECT_EQ(role_of_script(std::vector{"cpu.py", "-q", "bdist_wheel"}, "setup()"),
              Role::setup_script);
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
    EXPECT_EQ(role_of_script(std::vector{"run_in_process.py", "build_ext"}, "main()"), Role::none);
    EXPECT_EQ(role_of({"python", "-m", "pytest", "setup.py"}), Role::none);
    EXPECT_EQ(role_of({"python", "lint.py", "setup.py"}), Role::none);
    EXPECT_EQ(role_of({"python", "-c"}), Role::none);
}

}  // namespace
}  // namespace pyext::takeover
