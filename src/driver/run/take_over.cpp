#include "driver/run/take_over.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "driver/confined.hpp"
#include "driver/run/run_folder.hpp"
#include "interpreters/hosting.hpp"
#include "os/clock.hpp"
#include "os/frontend_folders.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "project/pyproject/build_system.hpp"
#include "takeover/protocol.hpp"

namespace pyext::driver {
namespace {

using exec::AccountEntry;
using takeover::Role;

/// A Python that was about to build.
struct TakenBuild {
    exec::OuterRun run;
    settings::Settings settings;
    Strings argv;
    takeover::PythonInvocation invocation;
    interpreters::TargetPython target;

    [[nodiscard]] Strings from(std::size_t word) const {
        return {argv.begin() + static_cast<std::ptrdiff_t>(word), argv.end()};
    }

    void record(AccountEntry::Outcome outcome, const std::string& note, double seconds = 0) const {
        run.add_to_account({.folder = path::current_directory(),
                            .package = project::declared_name(),
                            .outcome = outcome,
                            .seconds = seconds,
                            .notes = {note}});
    }
};

[[noreturn]] void leave_alone(const TakenBuild& build, const std::string& reason) {
    build.record(AccountEntry::Outcome::left_alone, reason);
    leave_outer_run(build.run);
    ::execv(build.target.executable.c_str(), os::c_array(build.argv).data());
    throw os::cannot_start(build.target.executable, errno);
}

/// The interpreter's arguments, without the options under which it would not read `PYTHONPATH`.
/// What those do besides is done in other ways.
Strings hookable_arguments(const TakenBuild& build) {
    Strings words = build.from(1);
    bool ignores_variables = false;
    for (std::size_t at = 0; at < build.invocation.options_end; ++at) {
        std::string& word = words[at];
        if (!word.starts_with('-') || word.starts_with("--")) {
            continue;
        }
        const std::size_t end = std::min(word.find_first_of("cWX"), word.size());
        const std::string letters = word.substr(0, end);
        ignores_variables |= letters.find_first_of("IE") != std::string::npos;
        // `-B` stands in for a letter that has to go: it only keeps byte code from being written.
        const char* const isolation = build.target.version.starts_with("3.10") ? "s" : "sP";
        word.replace(0, end, text::replace(text::replace(letters, "E", "B"), "I", isolation));
    }
    for (const auto& [name, value] : os::current_environment()) {
        if (ignores_variables && name.starts_with("PYTHON")) {
            ::unsetenv(name.c_str());
        }
    }
    return words;
}

int run_confined(const TakenBuild& build) {
    const Strings command = build.from(build.invocation.options_end);
    if (build.invocation.role == Role::hook_caller) {
        return interpreters::run_hook_proxy(build.target, build.settings, command);
    }
    if (build.invocation.role == Role::inline_setup) {
        throw Error(ErrorKind::exec, "refused: a build given as `python -c` cannot be confined")
            .with_hint("let the front end use PEP 517, as with pip's --use-pep517");
    }
    const double start = os::monotonic_seconds();
    const int status =
        run_script_confined(build.target, build.settings,
                            {command.begin() + (command[0] == "--" ? 1 : 0), command.end()});
    build.record(status == 0 ? AccountEntry::Outcome::built : AccountEntry::Outcome::failed,
                 "in the sandbox", os::monotonic_seconds() - start);
    return status;
}

/// The front end has its own words for a broken pyproject.toml, and may accept more than pyext.
project::BuildSystem build_system_or_default() try {
    return project::read_build_system();
} catch (const Error&) {
    return {};
}

int run_unconfined(TakenBuild& build) {
    if (!interpreters::has_engine(build.target)) {
        leave_alone(build,
                    fmt::format("pyext has no engine for Python {}, which used its own tools",
                                build.target.version));
    }
    const Strings arguments = hookable_arguments(build);
    if (build.invocation.role != Role::hook_caller) {
        const bool is_temporary =
            os::frontend_folder_of(path::current_directory()) ||
            os::frontend_folder_of(os::get_variable("PYTHONPATH").value_or(""));
        if (is_temporary && !build.settings.portable_paths.is_given()) {
            build.settings.portable_paths = true;
        }
        return interpreters::run_setup_script(build.target, build.settings, arguments);
    }
    const project::BuildSystem system = build_system_or_default();
    if (system.backend.starts_with("setuptools.") || system.backend.starts_with("pyext.")) {
        return interpreters::run_python(build.target, build.settings, arguments);
    }
    // It may yet turn out to be a wrapper of setuptools; see pyext._demand.
    interpreters::export_for_python(build.target, build.settings, interpreters::Startup::on_demand);
    os::set_variable("PYEXT_RUN_BACKEND", system.backend_path.empty() ? system.backend : "*");
    build.argv.resize(1);
    extend(build.argv, arguments);
    leave_alone(build, "its backend is " + system.backend);
}

}  // namespace

int take_over(const Strings& argv, settings::Settings settings) {
    const auto run = exec::OuterRun::find(os::current_environment());
    const std::vector<char*> words = os::c_array(argv);
    const auto invocation = takeover::read_invocation({words.data(), argv.size()});
    if (!run || invocation.role == Role::none) {
        throw Error(ErrorKind::usage, "only `pyext run` itself runs this command");
    }
    settings.python = argv.front();
    TakenBuild build{.run = *run, .settings = settings, .argv = argv, .invocation = invocation};
    try {
        build.target = interpreters::find_target(settings);
        return settings.sandbox ? run_confined(build) : run_unconfined(build);
    } catch (const Error& error) {
        build.record(AccountEntry::Outcome::failed, error.message());
        throw;
    }
}

}  // namespace pyext::driver
