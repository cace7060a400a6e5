#include <gmock/gmock.h>

#include "commands/egg/egg_info.hpp"
#include "commands/egg/wheel_to_egg.hpp"
#include "support/scratch.hpp"

namespace pyext::commands {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(EggInfo, TagsAVersionOnce) {
    EXPECT_EQ(with_version_tags("1.0", ""), "1.0");
    EXPECT_EQ(with_version_tags("1.0", "dev"), "1.0dev");
    EXPECT_EQ(with_version_tags("1.0.dev0", "dev"), "1.0.dev0");
    EXPECT_EQ(normal_version_tags("my tag"), "my.tag");
}

TEST(EggInfo, Names) {
    EXPECT_EQ(egg_basename("a-b", "1.0", "3.11", ""), "a_b-1.0-py3.11");
    EXPECT_EQ(egg_basename("a", "1", "3.11", "linux-x86_64"), "a-1-py3.11-linux-x86_64");
    EXPECT_EQ(top_level_text({"b.c", "a", "b"}), "a\nb\n");
    EXPECT_EQ(top_level_text({}), "\n");
    EXPECT_NO_THROW(check_egg_name("a_"));
    EXPECT_THROW(check_egg_name("-a"), Error);
    EXPECT_THROW(check_egg_name(""), Error);
}

TEST(EggInfo, KeepsAtMostOneSafetyFlag) {
    const testing::Scratch scratch;
    write_safety_flag(".", true);
    write_safety_flag(".", false);
    EXPECT_THAT(os::list_names("."), ElementsAre("not-zip-safe"));
    write_safety_flag(".", std::nullopt);
    EXPECT_THAT(os::list_names("."), ElementsAre());
}

TEST(EggInfo, ANamespaceMustDeclareItself) {
    const testing::Scratch scratch;
    scratch.write("a/__init__.py");
    EXPECT_THAT(testing::error_of([] { require_namespace_declaration("a/__init__.py"); }),
                HasSubstr("a/__init__.py: a package in 'namespace_packages'"));
}

TEST(WheelToEgg, ReadsNames) {
    const WheelName name = parse_wheel_name("dist/a-b-1.0-2x-py2.py3-none-any.whl");
    EXPECT_EQ(name.project_name, "a-b");
    EXPECT_EQ(name.build, "2x");
    EXPECT_EQ(name.py_version, "py2.py3");
    EXPECT_EQ(parse_wheel_name("a-1-py3-none-any.whl").build, std::nullopt);
    for (const char* const bad : {"", "a.whl", "a-1-py3-none.whl", "a-1-py3-none-any.zip"}) {
        EXPECT_THROW((void)parse_wheel_name(bad), Error) << bad;
    }
    EXPECT_EQ(find_dist_info({"b-1.dist-info/x", "A_b-1.dist-info/x"}, "a.b"), "A_b-1.dist-info");
}

TEST(WheelToEgg, MergesFoldersAndRefusesALaterFormat) {
    const testing::Scratch scratch;
    scratch.write("from/a/x");
    scratch.write("to/a/y");
    move_tree_into("from", "to");
    EXPECT_TRUE(os::exists("to/a/x") && os::exists("to/a/y") && !os::exists("from"));
    scratch.write("to/a.dist-info/WHEEL", "Wheel-Version: 2.0\n");
    EXPECT_THROW(rearrange_as_egg("to", "a.dist-info", "a.data", {}), Error);
}

}  // namespace
}  // namespace pyext::commands
