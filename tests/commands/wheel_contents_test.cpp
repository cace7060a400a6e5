#include <gmock/gmock.h>

#include "commands/egg/egg.hpp"
#include "commands/wheel/direct_wheel.hpp"
#include "commands/wheel/dist_info.hpp"
#include "commands/wheel/staging.hpp"
#include "support/scratch.hpp"

namespace pyext::commands {
namespace {

using ::testing::ElementsAre;
using testing::Scratch;
using ::testing::UnorderedElementsAre;

Strings member_names(const std::vector<archive::ZipMember>& members) {
    Strings names;
    for (const archive::ZipMember& member : members) {
        names.push_back(member.name);
    }
    return names;
}

WheelSources built_project(const Scratch& scratch) {
    for (const char* const file : {"lib/p/m.py", "a/f", "b/f", "egg/PKG-INFO", "egg/SOURCES.txt",
                                   "egg/dependency_links.txt"}) {
        scratch.write(file);
    }
    return {.data_dir = "p.data", .dist_info = "p.dist-info", .lib = "lib", .egg_info = "egg"};
}

TEST(DistInfo, NamesAndDescribesAWheel) {
    EXPECT_EQ(lenient_version("1.0-RC1"), "1.0rc1");
    EXPECT_EQ(lenient_version("not a ?! version"), "not.a.-.version");
    EXPECT_EQ(wheel_description("g\nInjected: 1", "True", "7", {"py2.py3", "none", "any"}),
              "Wheel-Version: 1.0\nGenerator: g Injected: 1\nRoot-Is-Purelib: true\nBuild: 7\n"
              "Tag: py2-none-any\nTag: py3-none-any\n\n");
}

TEST(DirectWheel, PlacesEachKindOfFile) {
    const Scratch scratch;
    WheelSources sources = built_project(scratch);
    sources.headers = {"a/f"};
    sources.data_files = {{"share/./x/..", {"b/f"}}};
    sources.licence_files = {"./a/f", path::absolute("b/f")};
    EXPECT_THAT(member_names(direct_members(sources).value()),
                UnorderedElementsAre("p/m.py", "p.data/headers/f", "p.data/data/share/f",
                                     "p.dist-info/METADATA", "p.dist-info/WHEEL",
                                     "p.dist-info/licenses/a/f", "p.dist-info/licenses/f"));
}

TEST(DirectWheel, DeclinesWhatOnlyTheStepsCanSettle) {
    const Scratch scratch;
    WheelSources sources = built_project(scratch);
    for (const auto& group : std::vector<std::pair<std::string, Strings>>{
             {"/etc", {"a/f"}}, {"..", {"a/f"}}, {"d", {"a/f", "b/f"}}, {"d", {"missing"}}}) {
        sources.data_files = {group};
        EXPECT_FALSE(direct_members(sources)) << group.first;
    }
    sources.data_files.clear();
    ASSERT_EQ(::symlink("..", "lib/p/loop"), 0);
    EXPECT_FALSE(direct_members(sources));
}

TEST(Staging, OnlyAMarkedFolderIsDiscarded) {
    const Scratch scratch;
    scratch.write("bdist/wheel/f");
    discard_marked_staging("bdist/wheel");
    EXPECT_THAT(member_names(staged_members("bdist/wheel")), ElementsAre("f"));
    mark_staging("bdist/wheel");
    discard_marked_staging("bdist/wheel");
    EXPECT_TRUE(os::list_directory("bdist").empty());
}

TEST(Egg, BytecodeTakesThePlaceOfSources) {
    const Scratch scratch;
    for (const char* const file : {"p/m.py", "p/__pycache__/m.cpython-311.pyc", "EGG-INFO/s.py"}) {
        scratch.write(file);
    }
    remove_egg_sources(".");
    EXPECT_THAT(egg_files(".", {""}), ElementsAre("EGG-INFO/s.py", "p/m.pyc"));
    EXPECT_TRUE(needs_real_files({"inspect", "stack"}));
    EXPECT_FALSE(needs_real_files({"stack"}));
}

}  // namespace
}  // namespace pyext::commands
