#include "project/files/wildcard.hpp"

#include <gtest/gtest.h>

#include "os/text.hpp"
#include "support/scratch.hpp"

namespace pyext::project {
namespace {

using Syntax = Wildcard::Syntax;

TEST(Wildcard, OnlyShellWildcardsCrossFolders) {
    EXPECT_TRUE(Wildcard("a*.py").matches("a/b.py"));
    EXPECT_TRUE(Wildcard("a?b").matches("a/b"));
    EXPECT_FALSE(Wildcard("a*.py", Syntax::distutils).matches("a/b.py"));
    EXPECT_FALSE(Wildcard("a?b", Syntax::manifest).matches("a/b"));
}

TEST(Wildcard, ReadsBracketsAsPythonDoes) {
    EXPECT_TRUE(Wildcard("[a-c]").matches("b"));
    EXPECT_FALSE(Wildcard("[c-a]").matches("c"));
    EXPECT_TRUE(Wildcard("[a-]").matches("-"));
    EXPECT_TRUE(Wildcard("[]]").matches("]"));
    EXPECT_FALSE(Wildcard("[!]]").matches("]"));
    EXPECT_TRUE(Wildcard("[^a]").matches("^"));
    EXPECT_TRUE(Wildcard("a[b").matches("a[b"));
}

TEST(Wildcard, ManifestBracketsHaveNoRanges) {
    EXPECT_FALSE(Wildcard("[a-c]", Syntax::manifest).matches("b"));
    EXPECT_TRUE(Wildcard("[a-c]", Syntax::manifest).matches("-"));
}

TEST(Wildcard, DoubleStarStandsForFolders) {
    const Wildcard texts("docs/**/*.txt", Syntax::manifest);
    EXPECT_TRUE(texts.matches("docs/a.txt"));
    EXPECT_TRUE(texts.matches("docs/x/y/a.txt"));
    EXPECT_FALSE(texts.matches("docs2/a.txt"));
    EXPECT_FALSE(Wildcard("**/a", Syntax::manifest).matches("xa"));
}

TEST(Wildcard, CountsCharactersNotBytes) {
    EXPECT_TRUE(Wildcard("?").matches("é"));
    EXPECT_TRUE(Wildcard("[α-ω]").matches("λ"));
    EXPECT_TRUE(
        Wildcard("a?b").matches("a\xff"
                                "b"));
}

TEST(Wildcard, KnowsWhenAFolderIsWhollyMatched) {
    for (const char* pattern : {"a/**", "a/**/*", "**/*", "**/b/**", "*/**"}) {
        EXPECT_TRUE(Wildcard(pattern, Syntax::manifest).matches_all_below("a/b/")) << pattern;
    }
    for (const char* pattern : {"a/b/*", "a/**/*.py", "a/b", "c/**", "a/b/*/**"}) {
        EXPECT_FALSE(Wildcard(pattern, Syntax::manifest).matches_all_below("a/b/")) << pattern;
    }
}

TEST(Wildcard, KnowsWhenAFolderIsOutOfReach) {
    const Wildcard pattern("a/b*/c", Syntax::distutils);
    EXPECT_TRUE(pattern.may_match_below(""));
    EXPECT_TRUE(pattern.may_match_below("a/bb/"));
    EXPECT_FALSE(pattern.may_match_below("a/x/"));
    EXPECT_FALSE(pattern.may_match_below("a/b/c/"));
}

TEST(Wildcard, DoesNotBacktrack) {
    std::string pattern;
    for (int count = 0; count < 100; ++count) {
        pattern += "*a";
    }
    EXPECT_FALSE(Wildcard(pattern + "b*").matches(std::string(300, 'a')));
}

TEST(Wildcard, EscapesAndLimits) {
    EXPECT_TRUE(Wildcard(Wildcard::escape("a[1]*?")).matches("a[1]*?"));
    EXPECT_FALSE(Wildcard(Wildcard::escape("a*")).matches("ab"));
    EXPECT_TRUE(text::contains(testing::error_of([] { Wildcard(std::string(5000, '?')); }),
                               "limit of 4096"));
}

}  // namespace
}  // namespace pyext::project
