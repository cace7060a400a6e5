#include "toolchain/makefile.hpp"

#include <gmock/gmock.h>

#include "support/scratch.hpp"
#include "support/variables.hpp"

namespace pyext::toolchain {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using testing::variables;

TEST(MakefileVariables, ExpandInAnyOrder) {
    EXPECT_THAT(makefile_variables({"AA = $(BB) ${HOME}", "BB=$$b", "rule: AA", "PY_CFLAGS = -O"},
                                   variables({{"HOME", "h"}})),
                ElementsAre(Pair("AA", "$b h"), Pair("BB", "$b"), Pair("CFLAGS", "-O"),
                            Pair("PY_CFLAGS", "-O")));
}

TEST(MakefileVariables, ADollarAfterTheLastReferenceDropsTheVariable) {
    EXPECT_THAT(makefile_variables({"AA = a", "BB = -o $@", "CC = $(AA) $<", "DD = $@ $(AA)"},
                                   variables({})),
                ElementsAre(Pair("AA", "a"), Pair("DD", "$@ a")));
}

TEST(MakefileVariables, ACycleIsLeftOut) {
    EXPECT_THAT(makefile_variables({"AA = $(BB)", "BB = $(AA)", "CC = c"}, variables({})),
                ElementsAre(Pair("CC", "c")));
}

TEST(MakefileVariables, ExponentialGrowthIsRefused) {
    Strings lines{"V0 = x"};
    for (int level = 1; level < 40; ++level) {
        const std::string below = "$(V" + std::to_string(level - 1) + ")";
        lines.push_back("V" + std::to_string(level) + " = " + below + below);
    }
    EXPECT_THAT(testing::error_of([&] { makefile_variables(lines, variables({})); }),
                HasSubstr("expands to over"));
}

TEST(SetupFile, SortsWordsIntoAttributes) {
    auto modules = setup_file_modules(
        {"LIBS = -lm", "*shared*", "m a.c -DX=12 $(LIBS) -Xlinker -s b.o what"}, variables({}));
    ASSERT_EQ(modules.size(), 1);
    EXPECT_EQ(modules[0].name, "m");
    EXPECT_THAT(
        modules[0].lists,
        ElementsAre(Pair("extra_link_args", Strings{"-s"}), Pair("extra_objects", Strings{"b.o"}),
                    Pair("libraries", Strings{"m"}), Pair("sources", Strings{"a.c"})));
    EXPECT_EQ(modules[0].define_macros.at(0).value, "12");
    EXPECT_THAT(modules[0].not_understood, ElementsAre("what"));
}

}  // namespace
}  // namespace pyext::toolchain
