#include <algorithm>

#include "cli/subcommand.hpp"
#include "driver/run/run.hpp"
#include "driver/run/take_over.hpp"
#include "os/error.hpp"
#include "os/log.hpp"
#include "os/process.hpp"

namespace pyext::cli {
namespace {

int run_command(const Arguments& arguments) {
    const Strings& command = arguments.operands;
    if (command.empty()) {
        throw Error(ErrorKind::usage, "pyext run needs a command")
            .with_hint("for example: pyext run pip install -r requirements.txt");
    }
    if (!os::find_program(command.front())) {
        throw Error(ErrorKind::usage, "cannot find the program " + text::quoted(command.front()));
    }
    const driver::RunResult result = driver::run_with_takeover(arguments.settings, command);
    std::ranges::for_each(result.summary, log::info);
    return os::pass_on(result.ending.status);
}

const bool run_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "run",
            .operands = "COMMAND...",
            .summary = "Run pip, uv, tox or any command, with pyext doing its setuptools builds",
            .run = run_command,
            .option_place = OptionPlace::before_operands};
});

const bool take_over_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "take-over",
            .operands = "PYTHON ARGS...",
            .run =
                [](const Arguments& given) {
                    return driver::take_over(given.operands, given.settings);
                },
            .option_place = OptionPlace::before_operands};
});

}  // namespace
}  // namespace pyext::cli
