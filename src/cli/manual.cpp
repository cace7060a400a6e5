#include "cli/manual.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/error.hpp"
#include "settings/settings.hpp"
#include "settings/table.hpp"

namespace pyext::cli {
namespace {

constexpr std::string_view purpose =
    "run a setup.py script against a fast implementation of setuptools";
constexpr std::string_view variables_note =
    "Each option but --help and --version is also a variable: --no-cache is PYEXT_NO_CACHE=1.";
constexpr std::string_view exit_note =
    "The script's own; 1 for a failed build; 2 for wrong use of pyext; 130 after Ctrl-C. For "
    "audit: "
    "1 for a finding at or above --fail-on; 3 if a target could not be audited to its end.";

std::vector<Option> general_options() {
    std::vector<Option> options = setting_options();
    options.insert(options.begin(), {help_option, version_option});
    return options;
}

std::vector<Subcommand> public_subcommands() {
    std::vector<Subcommand> shown;
    for (const auto& [name, subcommand] : subcommands()) {
        if (!subcommand.summary.empty()) {
            shown.push_back(subcommand);
        }
    }
    return shown;
}

std::string term_of(const Option& option) {
    std::string term = option.short_name == '\0' ? "" : fmt::format("-{}, ", option.short_name);
    term += fmt::format("--{}", option.name);
    const settings::Setting* const setting = settings::find(option.name);
    if (setting != nullptr && setting->kind == settings::Kind::choice) {
        return term + fmt::format("[={}]", option.value_name);
    }
    return option.value_name.empty() ? term : fmt::format("{} {}", term, option.value_name);
}

std::string term_of(const Subcommand& subcommand) {
    return std::string(text::strip(fmt::format("{} {}", subcommand.name, subcommand.operands)));
}

std::string help_row(std::string_view term, std::string_view meaning) {
    constexpr std::size_t term_width = 28;
    if (term.size() > term_width) {
        return fmt::format("  {}\n  {:{}}  {}\n", term, "", term_width, meaning);
    }
    return fmt::format("  {:{}}  {}\n", term, term_width, meaning);
}

std::string roff(std::string_view text) {
    return text::replace(text::replace(text, "\\", "\\e"), "-", "\\-");
}

std::string man_row(std::string_view term, std::string_view meaning) {
    return fmt::format(".TP\n.B {}\n{}.\n", roff(term), roff(meaning));
}

template <typename Format>
std::string rows_of(const std::vector<Option>& options, Format format) {
    std::string rows;
    for (const Option& option : options) {
        rows += format(term_of(option), option.help);
    }
    return rows;
}

std::string flags_of(const std::vector<Option>& options) {
    std::string flags;
    for (const Option& option : options) {
        flags += fmt::format(" --{}", option.name);
    }
    return flags;
}

std::string bash_completion() {
    std::string names;
    std::string cases;
    for (const Subcommand& subcommand : public_subcommands()) {
        names += fmt::format(" {}", subcommand.name);
        // Operands such as "stats|dir|clear" are words to offer; "PATH" and the like are not.
        const bool is_choice = text::contains(subcommand.operands, "|");
        cases += fmt::format("        {}) words='{}{}' ;;\n", subcommand.name,
                             is_choice ? text::replace(subcommand.operands, "|", " ") : "",
                             flags_of(subcommand.options));
    }
    return fmt::format(
        "_pyext() {{\n"
        "    local words='{}'\n"
        "    ((COMP_CWORD > 1)) && case ${{COMP_WORDS[1]}} in\n{}"
        "        *) words= ;;\n"
        "    esac\n"
        "    [[ ${{COMP_WORDS[COMP_CWORD]}} == -* ]] && words+='{}'\n"
        "    COMPREPLY=($(compgen -W \"$words\" -- \"${{COMP_WORDS[COMP_CWORD]}}\"))\n"
        "}}\n"
        "complete -o default -F _pyext pyext\n",
        names, cases, flags_of(general_options()));
}

std::string fish_completion() {
    const auto line = [](const std::string& selector, std::string_view meaning) {
        return fmt::format("complete -c pyext {} -d '{}'\n", selector,
                           text::replace(meaning, "'", "\\'"));
    };
    std::string script;
    for (const Option& option : general_options()) {
        script += line(fmt::format("-l {}", option.name), option.help);
    }
    for (const Subcommand& command : public_subcommands()) {
        script +=
            line(fmt::format("-n __fish_use_subcommand -a {}", command.name), command.summary);
        for (const Option& option : command.options) {
            script += line(
                fmt::format("-n '__fish_seen_subcommand_from {}' -l {}", command.name, option.name),
                option.help);
        }
    }
    return script;
}

}  // namespace

std::string general_help() {
    std::string help = fmt::format(
        "pyext: {}\n\nUsage:\n  pyext [OPTIONS] SCRIPT [ARGS...]\n"
        "  pyext COMMAND [OPTIONS] [ARGS...]\n\nCommands (each has its own --help):\n",
        purpose);
    for (const Subcommand& subcommand : public_subcommands()) {
        help += help_row(term_of(subcommand), subcommand.summary);
    }
    return help + fmt::format("\nOptions:\n{}\n{}\n\nExit status:\n  {}\n",
                              rows_of(general_options(), help_row), variables_note, exit_note);
}

std::string subcommand_help(const Subcommand& subcommand) {
    std::string help = fmt::format("{}.\n\nUsage:\n  pyext {} [OPTIONS] {}\n", subcommand.summary,
                                   subcommand.name, subcommand.operands);
    if (!subcommand.options.empty()) {
        help += "\nOptions:\n" + rows_of(subcommand.options, help_row);
    }
    return help + "\nThe options of pyext --help apply too.\n";
}

std::string man_page() {
    std::string page = fmt::format(
        ".TH PYEXT 1 \"\" \"pyext " PYEXT_VERSION
        "\"\n.SH NAME\npyext \\- {}\n.SH SYNOPSIS\n"
        ".B pyext\n[OPTIONS] SCRIPT [ARGS...]\n.br\n.B pyext\nCOMMAND [OPTIONS] [ARGS...]\n"
        ".SH DESCRIPTION\npyext does what\n.B python SCRIPT ARGS...\n"
        "does, as the script's setuptools and distutils. Its options come before SCRIPT.\n"
        ".SH COMMANDS\n",
        purpose);
    for (const Subcommand& subcommand : public_subcommands()) {
        page += man_row(term_of(subcommand), subcommand.summary);
        if (!subcommand.options.empty()) {
            page += ".RS\n" + rows_of(subcommand.options, man_row) + ".RE\n";
        }
    }
    return page + fmt::format(".SH OPTIONS\n{}.SH ENVIRONMENT\n{}\n.SH EXIT STATUS\n{}\n",
                              rows_of(general_options(), man_row), roff(variables_note), exit_note);
}

std::string options_page() {
    const auto cell = [](std::string_view text) { return text::replace(text, "|", "\\|"); };
    std::string page =
        "# Options\n\n<!-- Written by `pyext options-page`. -->\n\n"
        "Options go before the script's name, as in `pyext -j4 setup.py bdist_wheel`. Each is also "
        "a\n"
        "variable, and a flag wins over its variable. Under pip and uv, those marked \"yes\" are "
        "config\n"
        "settings too: `-C jobs=4`. A project can supply config settings, so the rest are not, "
        "except that\n"
        "`-C sandbox=1` can turn the sandbox on.\n\n"
        "pyext reads them once, as the build starts. A script cannot change them through "
        "`os.environ`.\n\n"
        "| Option | Variable | Config setting | Does |\n|---|---|---|---|\n";
    for (const Option& option : setting_options()) {
        const settings::Setting& setting = *settings::find(option.name);
        page +=
            fmt::format("| `{}` | `{}` | {} | {} |\n", cell(term_of(option)), setting.variable(),
                        setting.is_config_setting ? "yes" : "no", cell(option.help));
    }
    for (const Subcommand& subcommand : public_subcommands()) {
        page += fmt::format("\n## `pyext {}`\n\n{}.\n", term_of(subcommand), subcommand.summary);
        if (!subcommand.options.empty()) {
            page += "\n| Option | Does |\n|---|---|\n" +
                    rows_of(subcommand.options, [&](const auto& term, const auto& help) {
                        return fmt::format("| `{}` | {} |\n", cell(term), cell(help));
                    });
        }
    }
    return page + fmt::format("\n## Exit status\n\n{}\n", exit_note);
}

std::string completion_script(std::string_view shell) {
    if (shell == "bash") {
        return bash_completion();
    }
    if (shell == "zsh") {
        return "autoload -U +X bashcompinit && bashcompinit\n" + bash_completion();
    }
    if (shell == "fish") {
        return fish_completion();
    }
    throw Error(ErrorKind::usage,
                "the shell must be bash, zsh or fish, not " + text::quoted(shell));
}

}  // namespace pyext::cli
