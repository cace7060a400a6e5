#include "exec/lookahead/argument_patch.hpp"

#include <gtest/gtest.h>

namespace pyext::exec {
namespace {

/// What becomes of `other`, for module b, once module a's `predicted` has turned out as `real`.
std::string carried_over(std::string_view real,
                         std::string_view other = "gcc -O2 -Wall -DB -Iinc -c b.c -o b.o -w") {
    const Correction correction(text::split("gcc -O2 -Wall -Iinc -c a.c -o a.o"), text::split(real),
                                "a");
    return text::join(correction.apply(text::split(other), "b"), " ");
}

TEST(Correction, CarriesChangesOverToOtherCommands) {
    EXPECT_EQ(carried_over("gcc -O2 -Wall -Iinc -c a.c -o a.o -O3"),
              "gcc -O2 -Wall -DB -Iinc -c b.c -o b.o -w -O3");
    EXPECT_EQ(carried_over("gcc -O2 -Iinc -c a.c -o elsewhere/a.o"),
              "gcc -O2 -DB -Iinc -c b.c -o b.o -w");
    EXPECT_EQ(carried_over("ccache clang -O2 -Wall -Iinc -c a.c -o a.o"),
              "ccache clang -O2 -Wall -DB -Iinc -c b.c -o b.o -w");
    EXPECT_EQ(carried_over("gcc -O2 -Wall -pipe -Iinc -c a.c -o a.o"),
              "gcc -O2 -Wall -pipe -DB -Iinc -c b.c -o b.o -w");
}

TEST(Correction, GivesEachModuleItsOwnName) {
    EXPECT_EQ(carried_over("gcc -O2 -Wall -DNAME=a -Dbanana -Iinc -c a.c -o a.o"),
              "gcc -O2 -Wall -DB -DNAME=b -Dbanana -Iinc -c b.c -o b.o -w");
}

TEST(Correction, LeavesOutWhatIsThereOrDoesNotFit) {
    EXPECT_EQ(carried_over("gcc -O2 -Wall -Iinc -c a.c -o a.o -w"),
              "gcc -O2 -Wall -DB -Iinc -c b.c -o b.o -w");
    EXPECT_EQ(carried_over("clang -O2 -Wall -Iinc -c a.c -o a.o", "g++ -c b.cpp -o b.o"),
              "g++ -c b.cpp -o b.o");
}

Correction adding(const std::string& flag) { return {{"gcc"}, {"gcc", flag}, ""}; }

TEST(Lesson, OneExceptionDoesNotOverturnWhatHasProvedRight) {
    Lesson lesson;
    EXPECT_TRUE(lesson.learn(adding("-O3")));
    lesson.confirm();
    lesson.confirm();
    EXPECT_FALSE(lesson.learn(adding("-mavx2")));
    EXPECT_EQ(lesson.correction(), adding("-O3"));
    EXPECT_TRUE(lesson.learn(adding("-mavx2")));
}

TEST(Lesson, GivesUpWhileEveryCommandIsDifferent) {
    Lesson lesson;
    for (int number = 0; number < 10; ++number) {
        lesson.learn(adding("-DN=" + std::to_string(number)));
    }
    EXPECT_TRUE(lesson.is_hopeless());
    lesson.confirm();
    EXPECT_FALSE(lesson.is_hopeless());
}

}  // namespace
}  // namespace pyext::exec
