#include "cli/target.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/elf.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"

namespace pyext::cli {
namespace {

constexpr int oldest_minor_version = 10;
constexpr int newest_minor_version = 14;

/// Valid in Python 2 as well, so that such a target is refused for the right reason.
constexpr const char* identity_probe =
    "import sys; sys.stdout.write('%d.%d%s\\n%s' % (sys.version_info[0], sys.version_info[1], "
    "getattr(sys, 'abiflags', ''), sys.executable))";

std::string prefix_of(const std::string& executable) {
    return path::dirname(path::dirname(executable));
}

/// The interpreter beside `pyext`, if pyext is one of its packages.
std::optional<std::string> own_environment_python() {
    const std::string prefix = prefix_of(os::own_executable());
    std::string python = path::join(prefix, "bin/python3");
    if (!os::is_executable_file(python)) {
        return std::nullopt;
    }
    const bool is_installed_there =
        std::ranges::any_of(os::list_names(path::join(prefix, "lib")), [&](const auto& entry) {
            return entry.starts_with("python3") &&
                   os::is_directory(path::join(prefix, "lib", entry, "site-packages/pyext"));
        });
    return is_installed_there ? std::optional(std::move(python)) : std::nullopt;
}

std::string choose_executable(const settings::Settings& settings) {
    const auto named = settings.value("python");
    if (!named) {
        if (auto own = own_environment_python()) {
            return *own;
        }
    }
    const std::string name = named.value_or("python3");
    auto found = os::find_program(name);
    if (!found && named) {
        found = os::find_program(path::join(name, "bin/python3"));
    }
    if (!found) {
        throw Error(ErrorKind::usage, "cannot find the Python " + text::quoted(name))
            .with_hint("give --python the path of an interpreter or of its environment");
    }
    return path::absolute(*found);
}

std::optional<std::string> version_from_files(const std::string& executable) {
    const auto requests = os::read_loader_requests(executable);
    if (!requests) {
        return std::nullopt;
    }
    for (const std::string& library : requests->needed) {
        if (auto version = version_in_name(library)) {
            return version;
        }
    }
    return version_in_name(path::basename(path::real(executable)));
}

/// For wrappers such as pyenv's shims, which only tell what they lead to when they are run.
TargetPython ask_interpreter(const std::string& executable, const settings::Settings& settings) {
    Strings argv = {executable, "-c", identity_probe};
    if (settings.enabled("sandbox")) {
        // Otherwise the interpreter could import a module of the project, unconfined.
        argv.insert(argv.begin() + 1, "-I");
    }
    const os::Finished answer = os::capture_output({.argv = argv});
    const auto [version, real_executable, found] = text::rpartition(answer.output, "\n");
    if (answer.status != 0 || !path::is_absolute(real_executable)) {
        throw Error(ErrorKind::usage, text::quoted(executable) + " is not a working Python");
    }
    return {.executable = std::string(real_executable),
            .version = std::string(text::rpartition(version, "\n").after)};
}

Strings package_folders(const TargetPython& target) {
    const std::string own_prefix = prefix_of(os::own_executable());
    Strings folders = {path::join(own_prefix, "lib/pyext"), path::join(own_prefix, "pyext")};
    for (const std::string& prefix : {own_prefix, prefix_of(target.executable)}) {
        for (const char* const layout : {"lib/python{}/site-packages", "lib/python{}/dist-packages",
                                         "lib64/python{}/site-packages"}) {
            folders.push_back(
                path::join(prefix, text::replace(layout, "{}", target.version), "pyext"));
        }
    }
    return folders;
}

bool is_supported_version(const std::string& version) {
    const auto minor = text::to_integer(text::strip(text::partition(version, ".").after, "dt"));
    return version.starts_with("3.") && minor && *minor >= oldest_minor_version &&
           *minor <= newest_minor_version;
}

}  // namespace

std::optional<std::string> version_in_name(const std::string& name) {
    const auto [before, rest, found] = text::partition(name, "python3.");
    if (!found || (!before.empty() && before != "lib") || rest.empty() ||
        !text::is_digit(rest[0])) {
        return std::nullopt;
    }
    return "3." + std::string(rest.substr(0, rest.find_first_not_of("0123456789dt")));
}

TargetPython find_target(const settings::Settings& settings) {
    std::string executable = choose_executable(settings);
    if (auto version = version_from_files(executable)) {
        return {.executable = std::move(executable), .version = std::move(*version)};
    }
    return ask_interpreter(executable, settings);
}

std::string find_engine(const TargetPython& target) {
    const std::string start = "_engine.cpython-" + text::replace(target.version, ".", "") + "-";
    for (const std::string& folder : package_folders(target)) {
        for (const std::string& entry : os::list_names(folder)) {
            if (entry.starts_with(start)) {
                return path::join(folder, entry);
            }
        }
    }
    const Error missing(ErrorKind::usage,
                        fmt::format("no engine is installed for Python {} ({})", target.version,
                                    text::printable(target.executable)));
    if (!is_supported_version(target.version)) {
        throw missing.with_hint(fmt::format("pyext builds for CPython 3.{} to 3.{}; use --python",
                                            oldest_minor_version, newest_minor_version));
    }
    throw missing.with_hint(
        "install one with: " +
        text::display_command({target.executable, "-m", "pip", "install", "pyext-build"}));
}

}  // namespace pyext::cli
