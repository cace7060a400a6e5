#include "sandbox/policy/policy.hpp"

#include <gmock/gmock.h>

#include "sandbox/policy/readable_paths.hpp"
#include "sandbox/policy/variables.hpp"
#include "support/scratch.hpp"

namespace pyext::sandbox {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Key;
using ::testing::Pair;

Policy reading(const Strings& paths) {
    Policy policy;
    for (const std::string& path : paths) {
        policy.grant(path, Access::read);
    }
    return policy;
}

TEST(Policy, KeepsOnlyGrantsThatAddSomething) {
    const testing::Scratch scratch;
    const std::string top = path::real(".");
    scratch.write("a/b/file");
    scratch.write("a/c/file");
    scratch.write("ab/file");
    Policy policy = reading({top + "/a/c", top + "/a", top + "/a/c/file", top + "/missing"});
    policy.grant(top + "/a/b", Access::write);
    EXPECT_THAT(policy.grants(),
                ElementsAre(Pair(top + "/a", Access::read), Pair(top + "/a/b", Access::write)));
    EXPECT_TRUE(policy.permits(top + "/a/b/new", Access::write));
    EXPECT_FALSE(policy.permits(top + "/a/c/file", Access::write));
    EXPECT_FALSE(policy.access_to(top + "/ab/file"));
}

TEST(Policy, RemembersTheLinksOnTheWay) {
    const testing::Scratch scratch;
    const std::string top = path::real(".");
    scratch.write("real/deep/file");
    ASSERT_EQ(::symlink("real/deep", "near"), 0);
    ASSERT_EQ(::symlink((top + "/near/..").c_str(), "far"), 0);
    ASSERT_EQ(::symlink("loop", "loop"), 0);
    const Policy policy = reading({top + "/far/deep/file", top + "/loop"});
    EXPECT_THAT(policy.grants(), ElementsAre(Key(top + "/real/deep/file")));
    EXPECT_THAT(policy.links(), ElementsAre(Key(top + "/far"), Pair(top + "/near", "real/deep")));
}

TEST(ReadablePaths, TheSystemsSecretsAreNotAmongThem) {
    const Policy policy = reading(system_paths());
    EXPECT_TRUE(policy.access_to(path::real("/bin/sh")));
    for (const char* const path : {"/etc/shadow", "/etc/ssl/private", "/home", "/var", "/proc/1"}) {
        EXPECT_FALSE(policy.access_to(path)) << path;
    }
}

TEST(ReadablePaths, AnEnvironmentNamesFoldersOnlyFromOutsideTheProject) {
    const testing::Scratch scratch;
    const std::string top = path::real(".");
    scratch.write("extra/module.py");
    scratch.write("project/venv/bin/python");
    scratch.write("project/venv/notes.txt");
    scratch.write("project/venv/pyvenv.cfg", "home = " + top + "/extra/bin\n");
    scratch.write("project/venv/lib/python3.11/site-packages/a.pth", "/\n" + top + "/extra\n");
    const std::string python = top + "/project/venv/bin/python";

    const Policy trusted = reading(python_paths(python, top + "/other"));
    EXPECT_TRUE(trusted.access_to(top + "/extra/module.py"));
    EXPECT_FALSE(trusted.access_to(top + "/project/venv/notes.txt"));
    const Policy untrusted = reading(python_paths(python, top + "/project"));
    EXPECT_TRUE(untrusted.access_to(top + "/project/venv/lib/python3.11"));
    EXPECT_FALSE(untrusted.access_to(top + "/extra/module.py"));
}

TEST(ReadablePaths, ACgroupShowsOnlyTheLimitsThatItHas) {
    const testing::Scratch scratch;
    scratch.write("group/cpu.max", "max 100000\n");
    scratch.write("group/memory.max", "max\n");
    EXPECT_THAT(cgroup_limit_paths("group"), ElementsAre());
    scratch.write("group/cpu.max", "200000 100000\n");
    scratch.write("group/memory.max", "1073741824\n");
    EXPECT_THAT(cgroup_limit_paths("group"), Contains("group/cpu.max"));
    EXPECT_THAT(cgroup_limit_paths("group"), Contains("group/memory.current"));
}

TEST(Variables, OnlyListedAndAllowedOnesPass) {
    const os::Environment outside{{"CC", ""},   {"CCACHE_DIR", ""}, {"LC_ALL", ""},
                                  {"MY_A", ""}, {"TOKEN", ""},      {"PYEXT_ALLOW_READ", ""}};
    EXPECT_THAT(inherited_variables(outside, {}), ElementsAre(Key("CC"), Key("LC_ALL")));
    EXPECT_THAT(inherited_variables(outside, {"MY_*"}), Contains(Key("MY_A")));
}

}  // namespace
}  // namespace pyext::sandbox
