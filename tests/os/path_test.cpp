#include "os/path.hpp"

#include <gtest/gtest.h>

#include "support/scratch.hpp"

namespace pyext::path {

TEST(Path, JoinsWithoutTidying) {
    EXPECT_EQ(join("a/", "./b", "c"), "a/./b/c");
    EXPECT_EQ(join("a", "/b"), "/b");
    EXPECT_EQ(join("", "b"), "b");
    EXPECT_EQ(join("a", ""), "a/");
}

TEST(Path, SplitsLikePython) {
    EXPECT_EQ(dirname("a//b"), "a");
    EXPECT_EQ(dirname("/a"), "/");
    EXPECT_EQ(basename("a/"), "");
    EXPECT_EQ(extension("a.b/c.tar.gz"), ".gz");
    EXPECT_EQ(extension("a.b/..c"), "");
    EXPECT_EQ(without_extension("a.b/c"), "a.b/c");
}

TEST(Path, Normalises) {
    EXPECT_EQ(normalize("a//b/../c/."), "a/c");
    EXPECT_EQ(normalize("../../a/.."), "../..");
    EXPECT_EQ(normalize("/../a"), "/a");
    EXPECT_EQ(normalize("//a"), "//a");
    EXPECT_EQ(normalize(""), ".");
}

TEST(Path, FindsTheWayBetweenTwoPlaces) {
    EXPECT_EQ(relative("/a/b/c", "/a/d"), "../b/c");
    EXPECT_EQ(relative("/a/", "/a/."), ".");
    EXPECT_EQ(relative("/", "/a/b"), "../..");
    EXPECT_EQ(relative("/a", "/"), "a");
    EXPECT_EQ(relative("/", "/"), ".");
    EXPECT_EQ(relative("//a/b", "/a"), "b");
}

TEST(Path, KnowsWhatIsWithinAFolder) {
    EXPECT_TRUE(is_within("/a/b", "/a"));
    EXPECT_TRUE(is_within("/a", "/"));
    EXPECT_FALSE(is_within("/ab", "/a"));
}

TEST(Path, ResolvesLinksAndSurvivesLoops) {
    const testing::Scratch scratch;
    scratch.write("folder/file");
    ASSERT_EQ(::symlink("folder", "link"), 0);
    ASSERT_EQ(::symlink("loop", "loop"), 0);
    EXPECT_EQ(real("link/absent"), join(current_directory(), "folder/absent"));
    ASSERT_EQ(::symlink("../link/absent", "folder/dangling"), 0);
    EXPECT_EQ(real("link/dangling/more"), join(current_directory(), "folder/absent/more"));
    EXPECT_EQ(real("loop"), join(current_directory(), "loop"));
}

}  // namespace pyext::path
