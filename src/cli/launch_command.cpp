// The commands that stand in for a compiler. `pyext launch COMPILER ARGS...` is CMake's launcher.
// The tracer runs `pyext unwrap` in place of a compiler that a wrapper starts, and the make of a
// failed build gets `pyext repair-compile`.

#include <unistd.h>

#include "cli/subcommand.hpp"
#include "exec/executor.hpp"
#include "exec/nested/wrapped_job.hpp"
#include "os/error.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "repair/make_compiles.hpp"

namespace pyext::cli {
namespace {

int status_after(const std::optional<exec::Failure>& failure) {
    if (failure && (failure->status.value_or(-1) < 0 || failure->was_killed)) {
        log::write(log::Level::error, "pyext: " + failure->message);
    }
    return failure ? std::max(failure->status.value_or(1), 1) : 0;
}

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
    const auto context = executor->prepare(exec::Context::current());
    const auto attempt = repair::Attempt::join(context->environment);
    while (true) {
        const Strings repaired = attempt ? attempt->prepare(argv) : argv;
        exec::Cancel cancel;
        const auto failure = executor->run({repaired}, context, cancel);
        if (!failure || !attempt || !attempt->mend(repaired, failure->errors, true)) {
            return status_after(failure);
        }
    }
}

int repair_compile(const Arguments& arguments) {
    const auto attempt = repair::Attempt::join(os::current_environment());
    if (!attempt || arguments.operands.empty()) {
        throw Error(ErrorKind::usage, "only pyext itself runs this command");
    }
    return repair::run_repaired_compile(arguments.operands, *attempt);
}

/// The context that the compiler would have had without the tracer.
exec::Context untraced_context() {
    exec::Context context = exec::Context::current();
    Strings preloads = text::split(context.variable("LD_PRELOAD"), ":");
    std::erase_if(preloads, [](const std::string& file) {
        return path::basename(file) == exec::logger_name;
    });
    context.environment["LD_PRELOAD"] = text::join(preloads, ":");
    if (preloads.empty()) {
        context.environment.erase("LD_PRELOAD");
    }
    return context;
}

int unwrap_compiler(const Arguments& arguments) {
    const Strings& operands = arguments.operands;
    if (operands.size() < 4) {
        throw Error(ErrorKind::usage, "only pyext itself runs this command");
    }
    const exec::WrappedJob job(operands[0]);
    const std::string& file = operands[2];
    const Strings argv(operands.begin() + 3, operands.end());
    // A compiler behaves by the name that it is given, and finds its parts from that.
    const bool is_named_truly =
        path::real(os::find_program(argv.front()).value_or("")) == path::real(file);
    if (const auto outer = job.build(); outer && is_named_truly) {
        const auto executor = exec::Executor::joining(*outer);
        const exec::Action action{argv, executor->prepare(untraced_context())};
        if (job.accept(executor->parse(action))) {
            exec::Cancel cancel;
            return status_after(executor->run({action.argv}, action.context, cancel));
        }
    }
    os::set_variable(preload::log_variable, operands[1]);
    os::set_variable(preload::declined_variable, "1");
    ::execv(file.c_str(), os::c_array(argv).data());
    throw os::cannot_start(file, errno);
}

const bool launch_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "launch",
            .operands = "COMPILER [ARGS...]",
            .run = launch_compiler,
            .option_place = OptionPlace::before_operands};
});

const bool repair_compile_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "repair-compile",
            .operands = "COMPILER [ARGS...]",
            .run = repair_compile,
            .option_place = OptionPlace::before_operands};
});

const bool unwrap_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "unwrap",
            .operands = "FOLDER LOG FILE ARGV...",
            .run = unwrap_compiler,
            .option_place = OptionPlace::before_operands};
});

}  // namespace
}  // namespace pyext::cli
