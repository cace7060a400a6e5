#include "project/files/file_selection.hpp"

#include <gtest/gtest.h>
#include <sys/inotify.h>

#include <algorithm>

#include "project/files/discovery.hpp"
#include "project/files/glob.hpp"
#include "support/scratch.hpp"

namespace pyext::project {
namespace {

Strings in_order(Strings names) {
    std::ranges::sort(names);
    return names;
}

class FileSelection : public ::testing::Test {
protected:
    void SetUp() override {
        for (const char* name : {"a.txt", ".hidden.txt", "docs/b.txt", "docs/deep/c.rst",
                                 "big/x/d.txt", "build/e.txt"}) {
            scratch.write(name);
        }
    }

    static Selection select(std::string_view text, const SelectionOptions& options = {}) {
        Selection selection = select_files({}, parse_manifest_template(text, "M").rules, options);
        selection.files = in_order(selection.files);
        return selection;
    }

    static bool opens_folder(const char* folder, std::string_view text,
                             const SelectionOptions& options = {}) {
        const os::Descriptor watch(::inotify_init1(IN_NONBLOCK));
        EXPECT_GE(::inotify_add_watch(watch.get(), folder, IN_OPEN), 0);
        select(text, options);
        std::string events(4096, '\0');
        return ::read(watch.get(), events.data(), events.size()) > 0;
    }

    testing::Scratch scratch;
};

TEST_F(FileSelection, AppliesRulesInOrder) {
    EXPECT_EQ(select("include *.txt").files, (Strings{".hidden.txt", "a.txt"}));
    EXPECT_EQ(select("graft docs\nglobal-exclude *.txt").files, Strings{"docs/deep/c.rst"});
    EXPECT_EQ(select("graft docs\nprune docs\nrecursive-include docs *.txt").files,
              Strings{"docs/b.txt"});
}

TEST_F(FileSelection, NeverOpensAFolderThatALaterRuleEmpties) {
    EXPECT_TRUE(opens_folder("big", "global-include *.txt"));
    EXPECT_TRUE(opens_folder("big", "prune big\nglobal-include *.txt"));
    for (const char* text :
         {"global-include *.txt\nprune big", "graft .\nrecursive-exclude big *",
          "recursive-include b* *.txt\nprune b?g", "include */*/*\nexclude big/**"}) {
        EXPECT_FALSE(opens_folder("big", text)) << text;
    }
    EXPECT_FALSE(opens_folder("big", "global-include *.txt\nprune big",
                              {.dialect = ManifestDialect::distutils}));
    EXPECT_FALSE(opens_folder("build", "graft .", {.pruning = StandardPruning({"build"})}));
}

TEST_F(FileSelection, ReportsOnlyRulesKnownToBeIdle) {
    const Selection selection = select("graft big\nprune big\ninclude nothing");
    ASSERT_EQ(selection.idle_rules.size(), 1U);
    EXPECT_EQ(selection.idle_rules[0].line, 3);
    EXPECT_EQ(selection.idle_rules[0].no_effect_message(), "'include nothing' finds no files");
}

TEST_F(FileSelection, DistutilsPatternsMayStartMidName) {
    EXPECT_EQ(select("global-include rst").files, Strings{});
    EXPECT_EQ(select("global-include rst", {.dialect = ManifestDialect::distutils}).files,
              Strings{"docs/deep/c.rst"});
}

TEST_F(FileSelection, ComparesComposedNames) {
    scratch.write("cafe\u0301/key");
    const Compose compose = [](const std::string& text) {
        return text::replace(text, "e\u0301", "\u00e9");
    };
    EXPECT_EQ(select("graft caf*\nexclude caf\u00e9/key", {.compose = compose}).files, Strings{});
}

TEST_F(FileSelection, GlobsSkipHiddenNamesUnlessAsked) {
    EXPECT_EQ(glob("*.txt"), Strings{"a.txt"});
    EXPECT_EQ(glob(".*.txt"), Strings{".hidden.txt"});
    EXPECT_EQ(in_order(glob("docs/**", {.recursive = true})),
              (Strings{"docs/", "docs/b.txt", "docs/deep", "docs/deep/c.rst"}));
    EXPECT_EQ(in_order(glob("b*/")), (Strings{"big/", "build/"}));
}

TEST_F(FileSelection, ManyDoubleStarsDoNotMultiplyTheSearch) {
    std::string file = "tall/";
    std::string pattern = "tall/";
    for (int depth = 0; depth < 20; ++depth) {
        file += "a/b/";
        pattern += "**/*/";
    }
    scratch.write(file + "end");
    EXPECT_THAT(
        glob(pattern + "end", {.recursive = true}),
        ::testing::AllOf(::testing::Not(::testing::IsEmpty()), ::testing::Each(file + "end")));
}

TEST_F(FileSelection, LinksThatLoopOrDangleAddNothing) {
    ASSERT_EQ(::symlink(".", "docs/self"), 0);
    ASSERT_EQ(::symlink("../..", "docs/deep/top"), 0);
    ASSERT_EQ(::symlink("knot.txt", "docs/knot.txt"), 0);
    ASSERT_EQ(::symlink("../big", "docs/other"), 0);
    ASSERT_EQ(::symlink("../docs", "big/back"), 0);
    EXPECT_EQ(select("recursive-include docs *.txt").files,
              (Strings{"docs/b.txt", "docs/other/x/d.txt"}));
    const auto any_folder = [](const std::string&, const std::string&) { return true; };
    EXPECT_EQ(in_order(find_packages("docs", NameFilter({}), NameFilter({"*"}), any_folder)),
              (Strings{"deep", "other", "other.x"}));
}

TEST_F(FileSelection, ADerivedListLosesItsMarkWhenEdited) {
    scratch.write("SOURCES.txt", "a.txt");
    EXPECT_FALSE(is_marked_as_derived("SOURCES.txt"));
    mark_as_derived("SOURCES.txt");
    EXPECT_TRUE(is_marked_as_derived("SOURCES.txt"));
    scratch.write("SOURCES.txt", "a.txt\nb.txt");
    EXPECT_FALSE(is_marked_as_derived("SOURCES.txt"));
}

TEST(ManifestTemplate, JoinsLinesAndNamesBadOnes) {
    const ManifestTemplate parsed = parse_manifest_template(
        "# note\nInclude a\\#b \\\n # between\n\t./c//d\ninclued x\ngraft a b\n", "MANIFEST.in");
    ASSERT_EQ(parsed.rules.size(), 2U);
    EXPECT_EQ(parsed.rules[0].pattern, "a#b");
    EXPECT_EQ(parsed.rules[1].pattern, "c/d");
    EXPECT_EQ(
        parsed.problems,
        (Strings{
            "MANIFEST.in:5: unknown action 'inclued'\n  hint: did you mean 'include'?",
            "MANIFEST.in:6: 'graft' takes exactly one folder (write a space in its name as ?)"}));
}

TEST(FileList, SortsFilesBeforeSubfolders) {
    EXPECT_EQ(sort_file_list({"a/b/c", "z", "a/z", "a.b/c"}),
              (Strings{"z", "a/z", "a.b/c", "a/b/c"}));
}

TEST(FileList, PrunesVersionControlAtAnyDepth) {
    const StandardPruning pruning({"build"});
    EXPECT_TRUE(pruning.drops("a/.git/HEAD"));
    EXPECT_TRUE(pruning.drops("build/x"));
    EXPECT_FALSE(pruning.drops("a/build/x"));
    EXPECT_FALSE(pruning.drops("a/.git"));
}

TEST(Discovery, TheNearestMappingPlacesAPackage) {
    const PackageFolders folders{{"", "src"}, {"a.b", "lib"}};
    EXPECT_EQ(package_folder("a.b.c", folders), "lib/c");
    EXPECT_EQ(package_folder("a.bc", folders), "src/a/bc");
    EXPECT_EQ(package_folder("", folders), "src");
    EXPECT_EQ(package_folder("", {}), "");
    EXPECT_EQ(outermost_packages({"a.b", "c.d", "a", "c.d.e.f"}), (Strings{"a", "c.d"}));
}

}  // namespace
}  // namespace pyext::project
