#include <fmt/core.h>
#include <unistd.h>

#include <functional>

#include "cli/subcommand.hpp"
#include "interpreters/hosting.hpp"
#include "interpreters/pythons.hpp"
#include "os/colour.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/machine.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "os/temporary.hpp"
#include "sandbox/request.hpp"
#include "toolchain/words.hpp"

namespace pyext::cli {
namespace {

/// Prints one line: what `check` returns, or why it failed. Returns whether it succeeded.
bool examine(std::string_view subject, const std::function<std::string()>& check) {
    constexpr int subject_width = 20;
    bool is_well = true;
    std::string finding;
    try {
        finding = text::printable(check());
    } catch (const Error& error) {
        is_well = false;
        finding = "PROBLEM: " +
                  text::replace(error.what(), "\n", "\n" + std::string(subject_width - 2, ' '));
    }
    std::string label = fmt::format("{:{}}", subject, subject_width);
    if (log::has_colours(STDOUT_FILENO)) {
        label = colour::paint(label, is_well ? colour::Tone::good : colour::Tone::error);
        finding = colour::paint_labels(finding);
    }
    print(label + finding + "\n");
    return is_well;
}

std::string first_line_from(const Strings& argv) {
    const os::Finished finished = os::capture_output({.argv = argv});
    if (finished.status != 0) {
        throw Error(ErrorKind::exec, text::display_command(argv) + " failed");
    }
    return std::string(text::partition(finished.output, "\n").before);
}

std::string configuration_of(const interpreters::TargetPython& target,
                             const std::string& variable) {
    constexpr const char* probe =
        "import sys, sysconfig as s; print(s.get_config_var(sys.argv[1]))";
    return first_line_from({target.executable, "-I", "-c", probe, variable});
}

std::string describe_headers(const interpreters::TargetPython& target) {
    std::string folder = configuration_of(target, "INCLUDEPY");
    if (!os::is_file(path::join(folder, "Python.h"))) {
        throw Error(ErrorKind::platform, "there is no Python.h in " + text::quoted(folder))
            .with_hint("install this Python's headers (python3-dev on Debian)");
    }
    return folder;
}

std::string describe_compiler(const interpreters::TargetPython& target,
                              const std::string& variable) {
    const auto chosen = os::get_variable(variable);
    Strings argv = toolchain::split_quoted(chosen ? *chosen : configuration_of(target, variable));
    argv.emplace_back("--version");
    return first_line_from(argv);
}

/// Looks where torch does.
std::string describe_nvcc() {
    Strings candidates = {"nvcc", "/usr/local/cuda/bin/nvcc"};
    for (const char* variable : {"CUDA_PATH", "CUDA_HOME"}) {
        if (const auto home = os::get_variable(variable)) {
            candidates.insert(candidates.begin(), path::join(*home, "bin/nvcc"));
        }
    }
    for (const std::string& candidate : candidates) {
        if (const auto file = os::find_program(candidate)) {
            const std::string printed = os::capture_output({.argv = {*file, "--version"}}).output;
            const auto [start, rest, found] = text::partition(printed, ", release ");
            if (!found) {
                throw Error(ErrorKind::exec, text::quoted(*file) + " does not tell its version");
            }
            return fmt::format("release {}, {}", text::partition(rest, "\n").before, *file);
        }
    }
    return "not found; only CUDA sources need it";
}

/// Only the whole set-up tells: a kernel may grant a namespace and then refuse its mounts.
std::string try_sandbox(const interpreters::TargetPython& target,
                        const settings::Settings& settings, sandbox::Backend backend) {
    const os::TemporaryDirectory project;
    sandbox::Request request =
        sandbox::request_from_settings(settings, project.path(), target.executable,
                                       path::dirname(interpreters::find_engine(target)));
    request.backend = backend;
    request.has_own_cache = false;
    const sandbox::Sandbox box(request);
    const sandbox::Command command = {{target.executable, "-c", ""}, box.inside(box.project())};
    if (box.run(command).status != 0) {
        throw Error(ErrorKind::platform, "Python does not start inside it");
    }
    return "works";
}

std::string describe_cache(const settings::Settings& settings) {
    const auto folder = settings.cache_directory();
    if (!folder || settings.no_cache) {
        return "off";
    }
    std::string nearest = *folder;
    while (!os::exists(nearest)) {
        nearest = path::dirname(nearest);
    }
    if (::access(nearest.c_str(), W_OK) != 0) {
        throw Error::system("cannot write", *folder);
    }
    return *folder;
}

/// Each engine, and below it the Pythons on this machine that it serves.
void list_engines() {
    const std::vector<interpreters::TargetPython> pythons = interpreters::installed_pythons();
    for (const auto& engine : interpreters::installed_engines()) {
        examine("engine for " + engine.first, [&] { return path::basename(engine.second); });
        for (const interpreters::TargetPython& python : pythons) {
            if (python.version == engine.first) {
                examine("  serves", [&] { return python.executable; });
            }
        }
    }
}

/// Fails for what every compiled build needs; the sandbox and the cache are optional.
int run_doctor(const Arguments& arguments) {
    if (!arguments.operands.empty()) {
        throw Error(ErrorKind::usage, "pyext doctor takes no operands");
    }
    const settings::Settings& settings = arguments.settings;
    examine("pyext", [] { return fmt::format(PYEXT_VERSION ", {} cores", os::usable_cores()); });
    list_engines();
    const interpreters::TargetPython target = interpreters::find_target(settings);
    examine("Python", [&] { return fmt::format("{}, {}", target.version, target.executable); });
    bool can_build = examine("engine", [&] { return interpreters::find_engine(target); });
    can_build &= examine("hosting",
                         [&] { return interpreters::choose_hosting(target, settings).describe(); });
    can_build &= examine("headers", [&] { return describe_headers(target); });
    can_build &= examine("C compiler", [&] { return describe_compiler(target, "CC"); });
    examine("C++ compiler", [&] { return describe_compiler(target, "CXX"); });
    examine("nvcc", describe_nvcc);
    for (const auto backend : {sandbox::Backend::namespaces, sandbox::Backend::landlock}) {
        examine(fmt::format("sandbox {}", sandbox::name_of(backend)),
                [&] { return try_sandbox(target, settings, backend); });
    }
    examine("cache", [&] { return describe_cache(settings); });
    return can_build ? 0 : 1;
}

const bool doctor_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "doctor",
            .summary = "Check the Python, the compilers, the sandbox and the cache",
            .run = &run_doctor};
});

}  // namespace
}  // namespace pyext::cli
