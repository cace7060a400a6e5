#include "standards/older_formats.hpp"

#include <gmock/gmock.h>

#include "os/error.hpp"

namespace pyext::standards {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;

TEST(Predicates, SplitIntoNameAndDetail) {
    EXPECT_THAT(split_predicate(" a.b_1 (>1.0, <2) ", ""), Pair("a.b_1", ">1.0, <2"));
    EXPECT_THAT(split_predicate("a", ""), Pair("a", std::nullopt));
    for (const char* const bad : {"", "1a", "a-b", "a.", "a (1", "a (1) b", "é"}) {
        EXPECT_THROW((void)split_predicate(bad, "a (1)"), Error) << bad;
    }
}

TEST(Predicates, SplitComparisons) {
    EXPECT_THAT(split_comparison(" <= 1.0 "), Pair("<=", "1.0"));
    EXPECT_THAT(split_comparison(">2"), Pair(">", "2"));
    EXPECT_THROW((void)split_comparison("1.0"), Error);
    EXPECT_THROW((void)split_comparison("=="), Error);
}

TEST(Sections, HaveAPreambleOnlyIfThereIsOne) {
    EXPECT_THAT(split_sections(""), ElementsAre(Pair(std::nullopt, IsEmpty())));
    EXPECT_THAT(split_sections("# c\n[ a ]\nx\n\n[b]"),
                ElementsAre(Pair("a", ElementsAre("x")), Pair("b", IsEmpty())));
    EXPECT_THAT(split_sections("x\n[a]"),
                ElementsAre(Pair(std::nullopt, ElementsAre("x")), Pair("a", IsEmpty())));
    EXPECT_THROW((void)split_sections("[a"), Error);
}

}  // namespace
}  // namespace pyext::standards
