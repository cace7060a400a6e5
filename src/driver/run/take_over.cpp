#include "driver/run/take_over.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "driver/build.hpp"
#include "driver/run/child_pip.hpp"
#include "driver/run/run.hpp"
#include "driver/run/summary.hpp"
#include "interpreters/hosting.hpp"
#include "os/frontend_folders.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "project/pyproject/build_system.hpp"
#include "takeover/python_command.hpp"

namespace pyext::driver {
namespace {

using takeover::Role;

/// A Python that was about to build.
struct TakenBuild {
    ipc::Record run;
    settings::Settings settings;
    Strings argv;
    takeover::PythonInvocation invocation;
    interpreters::TargetPython target;

    [[nodiscard]] Strings from(std::size_t word) const {
        return {argv.begin() + static_cast<std::ptrdiff_t>(word), argv.end()};
    }

    void report(SummaryEntry::Outcome outcome, const std::string& note) const {
        SummaryEntry{.folder = path::current_directory(),
                     .python = target.version,
                     .outcome = outcome,
                     .notes = {note}}
            .report();
    }
};

[[noreturn]] void leave_alone(const TakenBuild& build, const std::string& reason) {
    build.report(SummaryEntry::Outcome::left_alone, reason);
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

/// The front end has its own words for a broken pyproject.toml, and may accept more than pyext.
project::BuildSystem build_system_or_default() try {
    return project::read_build_system();
} catch (const Error&) {
    return {};
}

/// Runs the front end's script with a backend that passes each hook into the sandbox.
[[noreturn]] void become_hook_proxy(const TakenBuild& build) {
    using interpreters::Startup;
    const bool is_own = project::is_own_backend(build_system_or_default().backend);
    interpreters::export_for_python(build.target, build.settings,
                                    is_own ? Startup::at_once : Startup::on_demand);
    const std::string package = path::dirname(interpreters::find_engine(build.target));
    // Without `site`, no .pth file of a build requirement runs in this process.
    Strings argv = {build.target.executable, "-I", "-S", path::join(package, "_hook_proxy.py")};
    extend(argv, build.from(build.invocation.options_end));
    os::replace_process(argv);
}

int run_script(TakenBuild& build) {
    Strings words = hookable_arguments(build);
    std::size_t script_at = build.invocation.options_end - 1;
    if (build.invocation.role == Role::inline_setup && words[script_at] != "-c") {
        // As in `-uc CODE`.
        const auto [options, code, found] = text::partition(words[script_at], "c");
        Strings apart = {std::string(options), "-c", std::string(code)};
        std::erase_if(apart, [](const std::string& word) { return word.empty() || word == "-"; });
        words.insert(words.erase(words.begin() + static_cast<std::ptrdiff_t>(script_at)),
                     apart.begin(), apart.end());
        script_at += apart.front() == "-c" ? 0 : 1;
    }
    script_at += words[script_at] == "--" ? 1 : 0;
    const bool is_temporary = os::frontend_folder_of(path::current_directory()) ||
                              os::frontend_folder_of(os::get_variable("PYTHONPATH").value_or(""));
    if (is_temporary && !build.settings.portable_paths.is_given()) {
        build.settings.portable_paths = true;
    }
    return build_with_script(build.target, build.settings, std::move(words), script_at);
}

int run_unconfined(TakenBuild& build) {
    if (!interpreters::has_engine(build.target)) {
        leave_alone(build,
                    fmt::format("pyext has no engine for Python {}, which used its own tools",
                                build.target.version));
    }
    if (build.invocation.role != Role::hook_caller) {
        return run_script(build);
    }
    const Strings arguments = hookable_arguments(build);
    const project::BuildSystem system = build_system_or_default();
    if (project::is_own_backend(system.backend)) {
        return interpreters::run_python(build.target, build.settings, arguments);
    }
    // It may yet turn out to be a wrapper of setuptools; see pyext._demand.
    interpreters::export_for_python(build.target, build.settings, interpreters::Startup::on_demand);
    build.argv.resize(1);
    extend(build.argv, arguments);
    leave_alone(build, "its backend is " + system.backend);
}

}  // namespace

int take_over(const Strings& argv, settings::Settings settings) {
    const auto run = outer_run();
    const std::vector<char*> words = os::c_array(argv);
    const auto invocation = takeover::read_invocation({words.data(), argv.size()});
    if (!run || invocation.role == Role::none) {
        throw Error(ErrorKind::usage, "only `pyext run` itself runs this command");
    }
    settings.python = argv.front();
    TakenBuild build{.run = *run, .settings = settings, .argv = argv, .invocation = invocation};
    try {
        build.target = interpreters::find_target(settings);
        if (settings.sandbox && invocation.role != Role::child_pip) {
            static_cast<void>(interpreters::find_engine(build.target));
        }
    } catch (const Error& error) {
        build.report(SummaryEntry::Outcome::failed, error.message());
        throw;
    }
    if (invocation.role == Role::child_pip) {
        return fill_build_environment(*run, settings, build.target, argv);
    }
    if (settings.sandbox && invocation.role == Role::hook_caller) {
        become_hook_proxy(build);
    }
    return settings.sandbox ? run_script(build) : run_unconfined(build);
}

std::string backend_package() {
    const std::string backend = build_system_or_default().backend;
    return backend.substr(0, backend.find_first_of(".:"));
}

}  // namespace pyext::driver
