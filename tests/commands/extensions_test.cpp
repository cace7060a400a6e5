#include "commands/build/extensions.hpp"

#include <gmock/gmock.h>

#include "support/scratch.hpp"

namespace pyext::commands {
namespace {

TEST(ExtensionNames, FollowTheModule) {
    EXPECT_EQ(module_file("a.b.c", ".so"), "a/b/c.so");
    EXPECT_EQ(init_function_stem("a.b"), "b");
    EXPECT_EQ(init_function_stem("a.__init__"), "a");
    EXPECT_EQ(init_function_stem("__init__"), "__init__");
}

TEST(AlreadyBuilt, OnlyIfWrittenDuringThisBuild) {
    const testing::Scratch scratch;
    const std::int64_t start = os::file_clock_ns();
    scratch.write("a.c");
    EXPECT_FALSE(is_already_built("a.so", {"a.c"}, start));
    scratch.write("a.so");
    EXPECT_TRUE(is_already_built("a.so", {"a.c"}, start));
    EXPECT_FALSE(is_already_built("a.so", {"a.c", "missing.h"}, start));
    EXPECT_FALSE(is_already_built("a.so", {"a.c"}, os::status("a.so").changed_ns));
}

TEST(DependsToShip, KeepsOnlyFilesOfTheProject) {
    const testing::Scratch scratch;
    scratch.write("project/src/a.h");
    scratch.write("outside.h");
    ASSERT_EQ(::symlink("../outside.h", "project/link.h"), 0);
    const Strings depends{"./src/a.h", "src/../src/a.h", "gone.h", "link.h",
                          scratch.path() + "/project/src/a.h"};
    EXPECT_THAT(depends_to_ship(depends, "project"), ::testing::ElementsAre("src/a.h"));
}

}  // namespace
}  // namespace pyext::commands
