#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "cli/manual.hpp"
#include "cli/script_command.hpp"
#include "driver/run/run.hpp"
#include "interpreters/hosting.hpp"
#include "os/elf.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/process.hpp"

namespace pyext::cli {
namespace {

int show_version(const settings::Settings& settings) {
    print("pyext " PYEXT_VERSION "\n");
    const interpreters::TargetPython target = interpreters::find_target(settings);
    const std::string engine = interpreters::find_engine(target);
    const interpreters::Hosting hosting = interpreters::choose_hosting(target, settings);
    print(fmt::format("Python {}: {}\n{}\nengine: {}\n", target.version,
                      text::printable(target.executable), text::printable(hosting.describe()),
                      text::printable(engine)));
    return 0;
}

/// How a subcommand was asked for: `pyext NAME`, or `pyext -m NAME`.
enum class Form : std::uint8_t { subcommand, module };

/// `python -m build` isolates unless it is told not to, and `pyext build` only if it is told to.
void choose_isolation(Arguments& arguments, Form form) {
    settings::Flag& isolated = arguments.settings.isolated;
    if (arguments.has("no-isolation")) {
        if (isolated) {
            throw Error(ErrorKind::usage, "--isolated and --no-isolation contradict each other");
        }
        isolated = false;
    } else if (form == Form::module && !isolated.is_given()) {
        isolated = true;
    }
}

/// `python -m build FOLDER` writes into that folder, and `pyext build` into the current one.
void write_into_source_by_default(Arguments& arguments) {
    const Strings& operands = arguments.operands;
    if (arguments.has("out-dir") || operands.empty() || !os::is_directory(operands.front())) {
        return;
    }
    const std::string output = path::join(operands.front(), "dist");
    // The sandbox takes `--out-dir` for the user's choice, but the project has made this link.
    if (arguments.settings.sandbox && os::is_symlink(output)) {
        throw Error(ErrorKind::usage, text::quoted(output) + " is a symbolic link")
            .with_hint("name the folder that you want with --outdir");
    }
    arguments.uses["out-dir"] = {output};
}

int run_subcommand(const Subcommand& subcommand, const Strings& words,
                   const settings::Settings& given, Form form) {
    std::vector<Option> options = subcommand.options;
    options.push_back(help_option);
    Arguments arguments = parse_arguments(words, options, subcommand.option_place, given);
    if (arguments.has("help")) {
        print(subcommand_help(subcommand));
        return 0;
    }
    choose_isolation(arguments, form);
    arguments.settings = driver::effective_settings(arguments.settings);
    if (form == Form::module) {
        write_into_source_by_default(arguments);
    }
    return subcommand.run(arguments);
}

int run_module(const std::string& module, const Arguments& arguments) {
    if (module == "build") {
        return run_subcommand(subcommands().at("build"), arguments.operands, arguments.settings,
                              Form::module);
    }
    Strings command = {"pyext", "run", "python", "-m", module};
    extend(command, arguments.operands);
    throw Error(ErrorKind::usage, "pyext -m runs only build, not " + text::quoted(module))
        .with_hint("to let pyext do its builds, run: " + text::display_command(command));
}

bool names_a_program(const Strings& command) {
    const std::string& name = command.front();
    if (os::is_file(name)) {
        return os::is_executable_file(name) && os::is_elf_file(name);
    }
    // A lone folder is meant to be built, and `install` is meant as the command of setup.py.
    if ((os::exists(name) && command.size() == 1) || name == "install" || name.ends_with(".py")) {
        return false;
    }
    return text::is_among(name, {"pip", "uv", "tox", "python"}) || os::find_program(name);
}

/// `command` is the end of `words`, after pyext's options.
void require_script(const Strings& command, Strings words) {
    const std::string& script = command.front();
    if (script == "-" || os::is_file(path::join(script, "__main__.py"))) {
        return;
    }
    if (names_a_program(command)) {
        words.resize(words.size() - command.size());
        std::erase(words, "--");
        words.insert(words.begin(), {"pyext", "run"});
        extend(words, command);
        throw Error(ErrorKind::usage, text::quoted(script) + " is a program, not a script")
            .with_hint("to let pyext do its builds, run: " + text::display_command(words));
    }
    if (os::is_directory(script)) {
        throw Error(ErrorKind::usage, text::quoted(script) + " is a folder, not a script")
            .with_hint("to build it, run: " + text::display_command({"pyext", "build", script}));
    }
    if (os::exists(script)) {
        return;
    }
    Strings names = {"setup.py"};
    for (const auto& [name, subcommand] : subcommands()) {
        names.emplace_back(name);
    }
    const auto near = text::nearest(script, names);
    throw Error(ErrorKind::usage, "cannot find the script " + text::quoted(script))
        .with_hint(near && near != script ? "did you mean " + *near + "?"
                   : script == "install"  ? "to install a package, run: pyext run pip install NAME"
                                          : "the usual form is: pyext setup.py bdist_wheel");
}

int dispatch(const Strings& words) {
    driver::join_outer_run();
    const std::vector<Option> options = {help_option, version_option, module_option};
    const Arguments arguments = parse_arguments(words, options, OptionPlace::before_operands);
    if (arguments.has("help")) {
        const auto found =
            subcommands().find(arguments.operands.empty() ? "" : arguments.operands.front());
        print(found == subcommands().end() ? general_help() : subcommand_help(found->second));
        return 0;
    }
    if (arguments.has("version")) {
        return show_version(driver::effective_settings(arguments.settings));
    }
    if (const auto module = arguments.value("module")) {
        return run_module(*module, arguments);
    }
    const Strings& operands = arguments.operands;
    if (operands.empty()) {
        throw Error(ErrorKind::usage, "no script or command was given")
            .with_hint("run pyext setup.py bdist_wheel, or see pyext --help");
    }
    if (const auto found = subcommands().find(operands.front()); found != subcommands().end()) {
        return run_subcommand(found->second, Strings(operands.begin() + 1, operands.end()),
                              arguments.settings, Form::subcommand);
    }
    require_script(operands, words);
    return build_with_script(operands,
                             with_sandbox_settled(driver::effective_settings(arguments.settings)));
}

/// Every user and every script can read a process's command line.
Strings take_arguments(std::span<char*> argv) {
    Strings words(argv.begin() + 1, argv.end());
    for (char* const word : argv) {
        const std::string_view text = word;
        const std::size_t start = text.find("://");
        const std::size_t end = text.rfind('@');
        if (start != std::string_view::npos && end != std::string_view::npos && start < end) {
            std::fill(word + start + 3, word + end, '*');
        }
    }
    return words;
}

int report_failure(const std::exception& error, int status) {
    log::write(log::Level::error, std::string("pyext: error: ") + error.what());
    return status;
}

}  // namespace
}  // namespace pyext::cli

int main(int argc, char** argv) {
    using pyext::ErrorKind;
    try {
        return pyext::cli::dispatch(
            pyext::cli::take_arguments({argv, static_cast<std::size_t>(argc)}));
    } catch (const pyext::Error& error) {
        if (error.kind() == ErrorKind::interrupted) {
            return 130;
        }
        return pyext::cli::report_failure(error, error.kind() == ErrorKind::usage ? 2 : 1);
    } catch (const std::exception& error) {
        return pyext::cli::report_failure(error, 1);
    }
}
