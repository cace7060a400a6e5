#include <fmt/core.h>

#include "cli/manual.hpp"
#include "cli/script_command.hpp"
#include "driver/run/run_folder.hpp"
#include "interpreters/hosting.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"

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

int run_subcommand(const Subcommand& subcommand, const Strings& words,
                   const settings::Settings& given) {
    std::vector<Option> options = subcommand.options;
    options.push_back(help_option);
    Arguments arguments = parse_arguments(words, options, subcommand.option_place, given);
    if (arguments.has("help")) {
        print(subcommand_help(subcommand));
        return 0;
    }
    arguments.settings = driver::effective_settings(arguments.settings);
    return subcommand.run(arguments);
}

void require_script(const std::string& script) {
    if (script == "-" || (os::exists(script) && !os::is_directory(script)) ||
        os::is_file(path::join(script, "__main__.py"))) {
        return;
    }
    if (os::is_directory(script)) {
        throw Error(ErrorKind::usage, text::quoted(script) + " is a folder, not a script")
            .with_hint("to build it, run: " + text::display_command({"pyext", "build", script}));
    }
    Strings names = {"setup.py"};
    for (const auto& [name, subcommand] : subcommands()) {
        names.emplace_back(name);
    }
    const auto near = text::nearest(script, names);
    throw Error(ErrorKind::usage, "cannot find the script " + text::quoted(script))
        .with_hint(near && near != script ? "did you mean " + *near + "?"
                                          : "the usual form is: pyext setup.py bdist_wheel");
}

int run_script(Strings command, const settings::Settings& settings) {
    require_script(command.front());
    return build_with_script(std::move(command), settings);
}

int dispatch(const Strings& words) {
    driver::join_outer_run();
    const std::vector<Option> options = {help_option, version_option};
    const Arguments arguments = parse_arguments(words, options, OptionPlace::before_operands);
    if (arguments.has("help")) {
        print(general_help());
        return 0;
    }
    if (arguments.has("version")) {
        return show_version(driver::effective_settings(arguments.settings));
    }
    const Strings& operands = arguments.operands;
    if (operands.empty()) {
        throw Error(ErrorKind::usage, "no script or command was given")
            .with_hint("run pyext setup.py bdist_wheel, or see pyext --help");
    }
    if (const auto found = subcommands().find(operands.front()); found != subcommands().end()) {
        return run_subcommand(found->second, Strings(operands.begin() + 1, operands.end()),
                              arguments.settings);
    }
    return run_script(operands, driver::effective_settings(arguments.settings));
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
        return pyext::cli::dispatch(pyext::Strings(argv + 1, argv + argc));
    } catch (const pyext::Error& error) {
        if (error.kind() == ErrorKind::interrupted) {
            return 130;
        }
        return pyext::cli::report_failure(error, error.kind() == ErrorKind::usage ? 2 : 1);
    } catch (const std::exception& error) {
        return pyext::cli::report_failure(error, 1);
    }
}
