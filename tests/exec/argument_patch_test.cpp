#include "exec/lookahead/argument_patch.hpp"

#include <gtest/gtest.h>

namespace pyext::exec {
namespace {

/// What becomes of `other`, for module b, once module a's `predicted` has turned out as `real`.
std::string carried_over(std::string_view real,
                         std::string_view other = "gcc -O2 -Wall -DB -Iinc -c b.c -o b.o -w") {
    const ArgumentPatch patch(text::split("gcc -O2 -Wall -Iinc -c a.c -o a.o"), text::split(real),
                              "a");
    return text::join(patch.apply(text::split(other), "b"), " ");
}

TEST(ArgumentPatch, CarriesChangesOverToOtherCommands) {
    EXPECT_EQ(carried_over("gcc -O2 -Wall -Iinc -c a.c -o a.o -O3"),
              "gcc -O2 -Wall -DB -Iinc -c b.c -o b.o -w -O3");
    EXPECT_EQ(carried_over("gcc -O2 -Iinc -c a.c -o elsewhere/a.o"),
              "gcc -O2 -DB -Iinc -c b.c -o b.o -w");
    EXPECT_EQ(carried_over("ccache clang -O2 -Wall -Iinc -c a.c -o a.o"),
              "ccache clang -O2 -Wall -DB -Iinc -c b.c -o b.o -w");
    EXPECT_EQ(carried_over("gcc -O2 -Wall -pipe -Iinc -c a.c -o a.o"),
              "gcc -O2 -Wall -pipe -DB -Iinc -c b.c -o b.o -w");
}

TEST(ArgumentPatch, GivesEachModuleItsOwnName) {
    EXPECT_EQ(carried_over("gcc -O2 -Wall -DNAME=a -Dbanana -Iinc -c a.c -o a.o"),
              "gcc -O2 -Wall -DB -DNAME=b -Dbanana -Iinc -c b.c -o b.o -w");
}

TEST(ArgumentPatch, LeavesOutWhatIsThereOrDoesNotFit) {
    EXPECT_EQ(carried_over("gcc -O2 -Wall -Iinc -c a.c -o a.o -w"),
              "gcc -O2 -Wall -DB -Iinc -c b.c -o b.o -w");
    EXPECT_EQ(carried_over("clang -O2 -Wall -Iinc -c a.c -o a.o", "g++ -c b.cpp -o b.o"),
              "g++ -c b.cpp -o b.o");
}

ArgumentPatch adding(const std::string& flag) { return {{"gcc"}, {"gcc", flag}, ""}; }

TEST(PatchChooser, OneExceptionDoesNotOverturnWhatHasProvedRight) {
    PatchChooser chooser;
    EXPECT_TRUE(chooser.learn(adding("-O3")));
    chooser.confirm();
    chooser.confirm();
    EXPECT_FALSE(chooser.learn(adding("-mavx2")));
    EXPECT_EQ(chooser.patch(), adding("-O3"));
    EXPECT_TRUE(chooser.learn(adding("-mavx2")));
}

TEST(PatchChooser, GivesUpWhileEveryCommandIsDifferent) {
    PatchChooser chooser;
    for (int number = 0; number < 10; ++number) {
        chooser.learn(adding("-DN=" + std::to_string(number)));
    }
    EXPECT_TRUE(chooser.is_hopeless());
    chooser.confirm();
    EXPECT_FALSE(chooser.is_hopeless());
}

}  // namespace
}  // namespace pyext::exec
