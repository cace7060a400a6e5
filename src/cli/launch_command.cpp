// `pyext launch COMPILER ARGS...`: the compiler launcher through which CMake reaches the cache.

#include "cli/subcommand.hpp"
#include "exec/executor.hpp"
#include "os/error.hpp"
#include "os/log.hpp"

namespace pyext::cli {
namespace {

int launch_compiler(const Arguments& arguments) {
    Strings argv = arguments.operands;
    if (argv.empty()) {
        throw Error(ErrorKind::usage, "pyext launch needs a command");
    }
    const auto outer = exec::OuterBuild::find(os::current_environment());
    // CMake remembers its launcher, and may be run again by hand.
    if (!outer) {
        argv.front() = os::find_program(argv.front()).value_or(argv.front());
        os::replace_process(argv);
    }

    const auto executor = exec::Executor::joining(*outer);
    exec::Cancel cancel;
    const auto failure = executor->run({argv}, executor->prepare(exec::Context::current()), cancel);
    if (failure && (failure->status.value_or(-1) < 0 || failure->was_killed)) {
        log::write(log::Level::error, "pyext: " + failure->message);
    }
    return failure ? std::max(failure->status.value_or(1), 1) : 0;
}

const bool launch_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "launch",
            .operands = "COMPILER [ARGS...]",
            .run = launch_compiler,
            .option_place = OptionPlace::before_operands};
});

}  // namespace
}  // namespace pyext::cli
