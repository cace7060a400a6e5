#include "cli/manual.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "settings/settings.hpp"
#include "settings/table.hpp"

namespace pyext::cli {
namespace {

constexpr std::string_view purpose = "build setuptools projects fast, without changing them";
constexpr std::string_view variables_note =
    "Each option in the groups above is also a variable: --no-cache is PYEXT_NO_CACHE=1.";

struct HelpRow {
    std::string_view term;
    std::string_view meaning;
};

constexpr auto examples = std::to_array<HelpRow>({
    {"pyext setup.py bdist_wheel", "Build a wheel, as python setup.py bdist_wheel does"},
    {"pyext build", "Build an sdist and a wheel with the packages that are installed"},
    {"pyext -m build", "Install the build requirements first, as python -m build does"},
    {"pyext port -r FILE", "Find the few changes that make old pins work on a new Python"},
    {"pyext run pip install .", "Let pyext do the builds that pip, uv or tox starts"},
    {"pyext release", "Build an sdist and manylinux wheels, ready for upload"},
    {"pyext audit six==1.17.0", "Report what a package's build does"},
    {"pyext help build", "Show the options of one command"},
});

constexpr auto exit_statuses = std::to_array<HelpRow>({
    {"0", "Success"},
    {"1", "The build or the port failed, or an audit found something at or above --fail-on"},
    {"2", "pyext was used wrongly"},
    {"3", "An audit could not be completed"},
    {"130", "Ctrl-C stopped pyext"},
    {"any other", "The script, or the command of pyext run, exited with that status"},
});

struct OptionGroup {
    std::string_view title;
    std::vector<Option> options;
};

std::vector<OptionGroup> option_groups() {
    std::vector<OptionGroup> groups;
    for (const Option& option : setting_options()) {
        if (const auto title = settings::group_starting_at(option.name); !title.empty()) {
            groups.push_back({title, {}});
        }
        groups.back().options.push_back(option);
    }
    return groups;
}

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
    term += option.alias.empty() ? "" : fmt::format(", --{}", option.alias);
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

template <typename Format>
std::string rows_of(std::span<const HelpRow> table, Format format) {
    std::string rows;
    for (const HelpRow& row : table) {
        rows += format(row.term, row.meaning);
    }
    return rows;
}

std::string markdown_cell(std::string_view text) { return text::replace(text, "|", "\\|"); }

std::string markdown_row(std::string_view term, std::string_view meaning) {
    return fmt::format("| `{}` | {} |\n", markdown_cell(term), markdown_cell(meaning));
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
        const bool is_choice =
            text::contains(subcommand.operands, "|") && !subcommand.operands.starts_with('[');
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
        "pyext: {}\n\nExamples:\n{}\nUsage:\n  pyext [OPTIONS] SCRIPT [ARGS...]\n"
        "  pyext COMMAND [OPTIONS] [ARGS...]\n\nCommands:\n",
        purpose, rows_of(examples, help_row));
    for (const Subcommand& subcommand : public_subcommands()) {
        help += help_row(term_of(subcommand), subcommand.summary);
    }
    for (const auto& [title, options] : option_groups()) {
        help += fmt::format("\n{}:\n{}", title, rows_of(options, help_row));
    }
    return help + fmt::format("\nAbout pyext:\n{}\n{}\n\nExit status:\n{}",
                              rows_of(std::vector{help_option, version_option}, help_row),
                              variables_note, rows_of(exit_statuses, help_row));
}

std::string subcommand_help(const Subcommand& subcommand) {
    std::string help = fmt::format("{}.\n\nUsage:\n  pyext {} [OPTIONS] {}\n", subcommand.summary,
                                   subcommand.name, subcommand.operands);
    if (!subcommand.options.empty()) {
        help += "\nOptions:\n" + rows_of(subcommand.options, help_row);
    }
    return help + "\nThe options of pyext --help apply too.\n";
}

std::string help_on(const std::string& name) {
    Strings names;
    for (const Subcommand& subcommand : public_subcommands()) {
        if (subcommand.name == name) {
            return subcommand_help(subcommand);
        }
        names.emplace_back(subcommand.name);
    }
    const auto near = text::nearest(name, names);
    throw Error(ErrorKind::usage, "pyext has no command " + text::quoted(name))
        .with_hint(near ? "did you mean " + *near + "?"
                        : "its commands are " + text::join(names, ", "));
}

std::string man_page() {
    std::string page = fmt::format(
        ".TH PYEXT 1 \"\" \"pyext " PYEXT_VERSION
        "\"\n.SH NAME\npyext \\- {}\n.SH SYNOPSIS\n"
        ".B pyext\n[OPTIONS] SCRIPT [ARGS...]\n.br\n.B pyext\nCOMMAND [OPTIONS] [ARGS...]\n"
        ".SH EXAMPLES\n{}.SH DESCRIPTION\npyext does what\n.B python SCRIPT ARGS...\n"
        "does, with its own fast setuptools and distutils. Put pyext's options before SCRIPT.\n"
        ".SH COMMANDS\n",
        purpose, rows_of(examples, man_row));
    for (const Subcommand& subcommand : public_subcommands()) {
        page += man_row(term_of(subcommand), subcommand.summary);
        if (!subcommand.options.empty()) {
            page += ".RS\n" + rows_of(subcommand.options, man_row) + ".RE\n";
        }
    }
    page += ".SH OPTIONS\n";
    for (const auto& [title, options] : option_groups()) {
        page += fmt::format(".SS {}\n{}", title, rows_of(options, man_row));
    }
    return page + fmt::format(".SS About pyext\n{}.SH ENVIRONMENT\n{}\n.SH EXIT STATUS\n{}",
                              rows_of(std::vector{help_option, version_option}, man_row),
                              roff(variables_note), rows_of(exit_statuses, man_row));
}

std::string options_page() {
    std::string page =
        "# Options\n\n<!-- Written by `pyext options-page`. -->\n\n| Example | Does "
        "|\n|---|---|\n" +
        rows_of(examples, markdown_row) + R"(
You can set an option in three ways:

- **On the command line**, before the script's name: `pyext -j4 setup.py bdist_wheel`.
- **As a variable**: `PYEXT_JOBS=4`. The command line wins over a variable.
- **As a config setting** of pip or uv, if the tables say "yes": `-C jobs=4`. A project can supply
  config settings itself, so they cannot choose a cache or loosen the sandbox.
- **In `pyproject.toml`**, if it can be a config setting. All of the above win over this table, and an
  audit ignores it. An unknown key is an error, and a path is relative to the project.

  ```toml
  [tool.pyext]
  jobs = 4
  no-pch = true
  ```

An option that takes a list, such as `--allow-read` or `-C`, can be repeated. Giving any other option
twice with different values is an error. So is a `--max-*` flag without the sandbox.

pyext reads its options once, when the build starts. A script cannot change them through `os.environ`.
)";
    for (const auto& [title, options] : option_groups()) {
        page += fmt::format(
            "\n## {}\n\n| Option | Variable | Config setting | Does |\n|---|---|---|---|\n", title);
        for (const Option& option : options) {
            const settings::Setting& setting = *settings::find(option.name);
            const char* as_config = setting.is_config_setting   ? "yes"
                                    : setting.name == "sandbox" ? "only to turn it on"
                                                                : "no";
            page += fmt::format("| `{}` | `{}` | {} | {} |\n", markdown_cell(term_of(option)),
                                setting.variable(), as_config, markdown_cell(option.help));
        }
    }
    for (const Subcommand& subcommand : public_subcommands()) {
        page += fmt::format("\n## `pyext {}`\n\n{}.\n", term_of(subcommand), subcommand.summary);
        if (!subcommand.options.empty()) {
            page += "\n| Option | Does |\n|---|---|\n" + rows_of(subcommand.options, markdown_row);
        }
    }
    return page + "\n## Exit status\n\n| Status | Meaning |\n|---|---|\n" +
           rows_of(exit_statuses, markdown_row);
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
