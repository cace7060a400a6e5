#include "exec/command/tuning.hpp"

#include <gmock/gmock.h>

namespace pyext::exec {
namespace {

using ::testing::ElementsAre;

Strings tuning_of(const std::string& arguments, bool is_fast) {
    const auto context = std::make_shared<const Context>(Context{.options = {.fast = is_fast}});
    ParsedCommand command({text::split("gcc -o a.o -c " + arguments), context});
    command.compiler = toolchain::ProgramKind::gcc;
    return tuning_flags(command, command.source());
}

TEST(Tuning, FastPutsOffTheCollectorForCxx) {
    EXPECT_THAT(tuning_of("a.cpp", true), ElementsAre("-pipe", "--param=ggc-min-heapsize=262144"));
    EXPECT_THAT(tuning_of("a.cpp", false), ElementsAre("-pipe"));
}

TEST(Tuning, LeavesTheCollectorWhereTheFlagWouldShowOrOverride) {
    for (const char* const arguments : {"a.cpp -g", "a.cpp -frecord-gcc-switches",
                                        "a.cpp --param ggc-min-heapsize=9000", "a.c"}) {
        EXPECT_THAT(tuning_of(arguments, true), ElementsAre("-pipe")) << arguments;
    }
}

}  // namespace
}  // namespace pyext::exec
