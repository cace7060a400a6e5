#include "exec/command/tuning.hpp"

#include <gmock/gmock.h>

namespace pyext::exec {
namespace {

using ::testing::ElementsAre;

Strings tuning_of(const std::string& arguments, const Context& context) {
    ParsedCommand command(
        {text::split("gcc -o a.o -c " + arguments), std::make_shared<const Context>(context)});
    command.compiler = toolchain::ProgramKind::gcc;
    return tuning_flags(command, command.source());
}

TEST(Tuning, FastPutsOffTheCollectorForCxx) {
    EXPECT_THAT(tuning_of("a.cpp", {.options = {.fast = true}}),
                ElementsAre("-pipe", "--param=ggc-min-heapsize=262144"));
    EXPECT_THAT(tuning_of("a.cpp", {}), ElementsAre("-pipe"));
}

TEST(Tuning, LeavesTheCollectorWhereTheFlagWouldShowOrOverride) {
    for (const char* const arguments : {"a.cpp -g", "a.cpp -frecord-gcc-switches",
                                        "a.cpp --param ggc-min-heapsize=9000", "a.c"}) {
        EXPECT_THAT(tuning_of(arguments, {.options = {.fast = true}}), ElementsAre("-pipe"))
            << arguments;
    }
}

TEST(Tuning, OnlyAnAuditDoesWithoutTheLocationsOfVariables) {
    EXPECT_THAT(tuning_of("a.c -g", {.is_audited = true}),
                ::testing::Contains("-fno-var-tracking"));
    EXPECT_THAT(tuning_of("a.c -g", {}), ElementsAre("-pipe"));
}

}  // namespace
}  // namespace pyext::exec
