#include <fmt/core.h>

#include <algorithm>

#include "cli/subcommand.hpp"
#include "driver/run/run.hpp"
#include "driver/run/summary.hpp"
#include "driver/run/take_over.hpp"
#include "os/error.hpp"
#include "os/log.hpp"
#include "os/process.hpp"
#include "takeover/protocol.hpp"

namespace pyext::cli {
namespace {

/// As pip, uv and build spell them. By the time a hook is given them, its backend has been
/// imported.
Strings config_settings_in(const Strings& command) {
    Strings found;
    for (std::size_t at = 1; at < command.size(); ++at) {
        const std::string& word = command[at];
        const auto [option, value, has_value] = text::partition(word, "=");
        const bool is_long = option == "--config-settings" || option == "--config-setting";
        if (is_long && has_value) {
            found.emplace_back(value);
        } else if ((is_long || word == "-C") && at + 1 < command.size()) {
            found.push_back(command[++at]);
        } else if (word.starts_with("-C")) {
            found.push_back(word.substr(2));
        }
    }
    // `make -C sandbox` names a folder.
    std::erase_if(found, [](const std::string& each) { return !text::contains(each, "="); });
    return found;
}

int run_command(const Arguments& arguments) {
    const Strings& command = arguments.operands;
    if (command.empty()) {
        throw Error(ErrorKind::usage, "pyext run needs a command")
            .with_hint("for example: pyext run pip install -r requirements.txt");
    }
    if (!os::find_program(command.front())) {
        throw Error(ErrorKind::usage, "cannot find the program " + text::quoted(command.front()));
    }
    const driver::RunResult result = driver::run_with_takeover(
        with_sandbox_settled(arguments.settings, config_settings_in(command)), command);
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

/// For the run's library and pyext/_guard.py.
int guard_command(const Arguments& given) {
    const Strings& words = given.operands;
    if (words.size() == 3 && words[0] == "refuse") {
        driver::report_refusal(words[1], words[2]);
        return takeover::status_of_refusal;
    }
    fmt::print("{}\n", driver::backend_package());
    return 0;
}

const bool guard_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "guard",
            .operands = "backend | refuse FILE CAUSE",
            .run = guard_command,
            .option_place = OptionPlace::before_operands};
});

}  // namespace
}  // namespace pyext::cli
