#include "interpreters/target.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>

#include "interpreters/pythons.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"

namespace pyext::interpreters {
namespace {

constexpr int oldest_minor_version = 10;
constexpr int newest_minor_version = 15;
constexpr std::string_view engine_prefix = "_engine.cpython-3";

/// Valid in Python 2 as well, so that such a target is refused for the right reason.
constexpr const char* identity_probe =
    "import sys; name = getattr(getattr(sys, 'implementation', 0), 'name', 'cpython'); "
    "sys.stdout.write('%d.%d%s%s\\n%s' % (sys.version_info[0], sys.version_info[1], "
    "getattr(sys, 'abiflags', ''), '' if name == 'cpython' else ' ' + name, sys.executable))";

std::string prefix_of(const std::string& executable) {
    return path::dirname(path::dirname(executable));
}

/// Where the package is if pip or uv has installed it below `prefix`, for whichever Python. In the
/// sandbox, the folders above it cannot be listed.
Strings installed_packages(const std::string& prefix) {
    Strings folders;
    for (int minor = oldest_minor_version; minor <= newest_minor_version + 2; ++minor) {
        for (const char* const layout :
             {"lib/python3.{}/site-packages", "lib/python3.{}t/site-packages",
              "lib/python3.{}/dist-packages", "lib64/python3.{}/site-packages"}) {
            std::string folder =
                path::join(prefix, text::replace(layout, "{}", std::to_string(minor)), "pyext");
            if (os::is_directory(folder)) {
                folders.push_back(std::move(folder));
            }
        }
    }
    return folders;
}

const Strings& packages_beside_executable() {
    static const Strings folders = installed_packages(prefix_of(os::own_executable()));
    return folders;
}

Strings own_packages() {
    const std::string prefix = prefix_of(os::own_executable());
    Strings folders = {path::join(prefix, "lib/pyext"), path::join(prefix, "pyext")};
    std::erase_if(folders, [](const std::string& folder) { return !os::is_directory(folder); });
    extend(folders, packages_beside_executable());
    return folders;
}

std::optional<std::string> default_python() {
    const std::string prefix = prefix_of(os::own_executable());
    std::string own = path::join(prefix, "bin/python3");
    const bool is_installed_there =
        os::is_executable_file(own) && !packages_beside_executable().empty();
    const bool is_a_tools = os::exists(path::join(prefix, "uv-receipt.toml")) ||
                            os::exists(path::join(prefix, "pipx_metadata.json"));
    if (is_installed_there && !is_a_tools) {
        return own;
    }
    auto found = active_python();
    found = found ? found : os::find_program("python3");
    return found || !is_installed_there ? found : own;
}

std::optional<std::string> python_named(const std::string& name) {
    if (auto found = os::find_program(name)) {
        return found;
    }
    if (auto found = os::find_program(path::join(name, "bin/python3"))) {
        return found;
    }
    if (const auto usual = default_python(); usual && read_python_version(*usual) == name) {
        return usual;
    }
    const auto pythons = installed_pythons();
    const auto found = std::ranges::find(pythons, name, &TargetPython::version);
    return found == pythons.end() ? std::nullopt : std::optional(found->executable);
}

/// For wrappers such as pyenv's shims, which only tell what they lead to when they are run.
TargetPython ask_interpreter(const std::string& executable, const settings::Settings& settings) {
    Strings argv = {executable, "-c", identity_probe};
    if (settings.sandbox) {
        // Otherwise the interpreter could import a module of the project, or run a .pth file.
        argv.insert(argv.begin() + 1, {"-I", "-S"});
    }
    const os::Finished answer = os::capture_output({.argv = argv});
    const auto [version, real_executable, found] = text::rpartition(answer.output, "\n");
    if (answer.status != 0 || !path::is_absolute(real_executable)) {
        throw Error(ErrorKind::usage, text::quoted(executable) + " is not a working Python");
    }
    return {.executable = std::string(real_executable),
            .version = std::string(text::rpartition(version, "\n").after)};
}

std::optional<std::string> engine_for(const TargetPython& target) {
    const std::string start = "_engine.cpython-" + text::replace(target.version, ".", "") + "-";
    const auto first_among = [&](const Strings& folders) -> std::optional<std::string> {
        for (const std::string& folder : folders) {
            for (const std::string& entry : os::list_names(folder)) {
                if (entry.starts_with(start)) {
                    return path::join(folder, entry);
                }
            }
        }
        return std::nullopt;
    };
    const auto own = first_among(own_packages());
    return own ? own : first_among(installed_packages(prefix_of(target.executable)));
}

bool is_supported_version(const std::string& version) {
    const auto minor = text::to_integer(text::strip(text::partition(version, ".").after, "dt"));
    return version.starts_with("3.") && minor && *minor >= oldest_minor_version &&
           *minor <= newest_minor_version;
}

}  // namespace

TargetPython find_target(const settings::Settings& settings) {
    const auto named = settings.python;
    const auto found = named ? python_named(*named) : default_python();
    if (!found) {
        throw Error(ErrorKind::usage,
                    "cannot find the Python " + text::quoted(named.value_or("python3")))
            .with_hint(
                "give --python the path of an interpreter or of its environment, or a version that "
                "`pyext doctor` lists");
    }
    std::string executable = path::absolute(*found);
    if (auto version = read_python_version(executable)) {
        return {.executable = std::move(executable), .version = std::move(*version)};
    }
    return ask_interpreter(executable, settings);
}

std::string find_package() {
    // In a Python that has imported the engine, the executable is not pyext's.
    Dl_info library{};
    if (::dladdr(engine_prefix.data(), &library) != 0 && path::is_absolute(library.dli_fname) &&
        path::extension(library.dli_fname) == ".so") {
        return path::dirname(library.dli_fname);
    }
    const Strings folders = own_packages();
    if (folders.empty()) {
        throw Error(ErrorKind::usage, "cannot find pyext's Python package near " +
                                          text::quoted(os::own_executable()));
    }
    return folders.front();
}

std::vector<std::pair<std::string, std::string>> installed_engines() {
    std::vector<std::pair<std::string, std::string>> engines;
    const std::string package = find_package();
    for (const std::string& entry : os::list_names(package)) {
        if (entry.starts_with(engine_prefix)) {
            const std::string tag = entry.substr(engine_prefix.size());
            engines.emplace_back("3." + tag.substr(0, tag.find('-')), path::join(package, entry));
        }
    }
    std::ranges::sort(engines);
    return engines;
}

bool has_engine(const TargetPython& target) { return engine_for(target).has_value(); }

std::string find_engine(const TargetPython& target) {
    if (auto engine = engine_for(target)) {
        return std::move(*engine);
    }
    const Error missing(ErrorKind::usage,
                        fmt::format("no engine is installed for Python {} ({})", target.version,
                                    text::printable(target.executable)));
    if (!is_supported_version(target.version)) {
        throw missing.with_hint(fmt::format("pyext builds for CPython 3.{} to 3.{}; use --python",
                                            oldest_minor_version, newest_minor_version));
    }
    throw missing.with_hint(
        "choose another Python with --python; `pyext doctor` lists those that this pyext serves. "
        "Or, in a checkout of pyext, run: " +
        text::display_command({target.executable, "-m", "pip", "install", "."}));
}

}  // namespace pyext::interpreters
