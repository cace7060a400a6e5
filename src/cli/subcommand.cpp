#include "cli/subcommand.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "os/descriptor.hpp"
#include "os/error.hpp"
#include "project/settings.hpp"

namespace pyext::cli {
namespace {

std::map<std::string_view, Subcommand>& subcommand_registry() {
    static std::map<std::string_view, Subcommand> registry;
    return registry;
}

std::string help_row(std::string_view term, std::string_view meaning) {
    constexpr std::size_t term_width = 30;
    if (term.size() > term_width) {
        return fmt::format("  {}\n  {:{}}  {}\n", term, "", term_width, meaning);
    }
    return fmt::format("  {:{}}  {}\n", term, term_width, meaning);
}

std::string help_rows(const std::vector<Option>& options) {
    std::string rows;
    for (const Option& option : options) {
        std::string term = option.short_name == '\0' ? "" : fmt::format("-{}, ", option.short_name);
        term += fmt::format("--{}", option.name);
        const settings::Setting* const setting = settings::find(option.name);
        if (setting != nullptr && setting->kind == settings::Kind::choice) {
            term += fmt::format("[={}]", option.value_name);
        } else if (!option.value_name.empty()) {
            term += fmt::format(" {}", option.value_name);
        }
        rows += help_row(term, option.help);
    }
    return rows;
}

}  // namespace

bool register_subcommand(Subcommand (*describe)()) noexcept {
    const Subcommand subcommand = describe();
    return subcommand_registry().emplace(subcommand.name, subcommand).second;
}

const std::map<std::string_view, Subcommand>& subcommands() { return subcommand_registry(); }

std::string general_help(const std::vector<Option>& options) {
    std::string help =
        "Runs a setup.py script against a fast implementation of setuptools.\n\n"
        "Usage:\n"
        "  pyext [OPTIONS] SCRIPT [ARGS...]\n"
        "  pyext COMMAND [OPTIONS] [ARGS...]\n\n"
        "Commands (each has its own --help):\n";
    for (const auto& [name, subcommand] : subcommands()) {
        if (!subcommand.summary.empty()) {
            help += help_row(fmt::format("{} {}", name, subcommand.operands), subcommand.summary);
        }
    }
    return help + "\nOptions:\n" + help_rows(options) + help_rows(setting_options()) +
           "\nEach option is also a variable: --no-cache is PYEXT_NO_CACHE=1.\n"
           "Exit status: the script's own; 1 for a failed build; 2 for wrong use of pyext;\n"
           "130 after Ctrl-C.\n";
}

std::string subcommand_help(const Subcommand& subcommand) {
    std::string help = fmt::format("{}.\n\nUsage:\n  pyext {} [OPTIONS] {}\n", subcommand.summary,
                                   subcommand.name, subcommand.operands);
    if (!subcommand.options.empty()) {
        help += "\nOptions:\n" + help_rows(subcommand.options);
    }
    return help + "\nThe options of pyext --help apply too.\n";
}

void print(std::string_view text) {
    if (!os::write_fully(STDOUT_FILENO, text)) {
        throw Error::system("cannot write", "standard output");
    }
}

}  // namespace pyext::cli
