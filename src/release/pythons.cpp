#include "release/pythons.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "interpreters/pythons.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "standards/specifier.hpp"

namespace pyext::release {
namespace {

using interpreters::TargetPython;

/// The versions that are named as left out if a project allows them.
constexpr int oldest_named_minor = 8;
constexpr int newest_named_minor = 15;
constexpr int oldest_minor_for_tools = 10;

bool is_python_version(std::string_view word) {
    word.remove_suffix(word.ends_with('t') ? 1 : 0);
    const auto [major, minor, found] = text::partition(word, ".");
    const auto is_number = [](std::string_view digits) {
        return !digits.empty() && std::ranges::all_of(digits, text::is_digit);
    };
    return is_number(major) && is_number(minor);
}

TargetPython named_python(const std::string& name) {
    if (is_python_version(name)) {
        return {"", name};
    }
    settings::Settings naming;
    naming.python = name;
    return interpreters::find_target(naming);
}

/// Whether any release of that version is allowed.
bool allows_python(const standards::SpecifierSet& allowed, const TargetPython& python) {
    constexpr int most_patches = 40;
    for (int patch = 0; patch < most_patches; ++patch) {
        if (allowed.contains(fmt::format("{}.{}", text::strip(python.version, "t"), patch))) {
            return true;
        }
    }
    return false;
}

bool is_served(const TargetPython& python) {
    const auto engines = interpreters::installed_engines();
    return std::ranges::any_of(engines,
                               [&](const auto& engine) { return engine.first == python.version; });
}

/// A system's Python has its headers among the system's, and Debian's even include those.
bool suits(const TargetPython& python, const Toolchain& tools) {
    const std::string headers = headers_of(python);
    const bool is_confined = tools.is_fetched() && tools.architecture->is_native();
    return os::is_file(path::join(headers, "Python.h")) &&
           !(is_confined && path::is_within(headers, "/usr/include"));
}

/// The ABI is frozen only with the first release candidate.
bool is_alpha_or_beta(const TargetPython& python) {
    const std::string header = path::join(headers_of(python), "patchlevel.h");
    return std::ranges::any_of(
        text::splitlines(os::read_regular_file(header)), [](const std::string& line) {
            const Strings words = text::split(line);
            return words.size() > 2 && words[1] == "PY_RELEASE_LEVEL" &&
                   text::is_among(words[2], {"PY_RELEASE_LEVEL_ALPHA", "PY_RELEASE_LEVEL_BETA"});
        });
}

}  // namespace

std::string headers_of(const TargetPython& python) {
    const std::string prefix = path::dirname(path::dirname(path::real(python.executable)));
    return path::join(prefix, "include", "python" + python.version);
}

PythonChoice choose_pythons(const Options& options, const std::string& requires_python) {
    const auto allowed = standards::SpecifierSet::parse(requires_python);
    std::vector<TargetPython> wanted;
    for (const std::string& name : options.pythons) {
        const TargetPython python = named_python(name);
        if (!allows_python(allowed, python)) {
            throw Error(ErrorKind::usage,
                        fmt::format("the project requires Python {}, which {} is not",
                                    text::printable(requires_python), python.version));
        }
        if (std::ranges::count(wanted, python.version, &TargetPython::version) == 0) {
            wanted.push_back(python);
        }
    }
    for (int minor = oldest_named_minor; options.pythons.empty() && minor <= newest_named_minor;
         ++minor) {
        if (const TargetPython python{"", fmt::format("3.{}", minor)};
            allows_python(allowed, python)) {
            wanted.push_back(python);
        }
    }
    std::ranges::sort(wanted, {}, [](const TargetPython& python) {
        return std::pair(python.version.ends_with('t'), python.minor());
    });
    PythonChoice choice;
    for (const TargetPython& python : wanted) {
        is_served(python) ? choice.chosen.push_back(python)
                          : choice.left_out.push_back(python.version);
    }
    if (choice.chosen.empty()) {
        throw Error(ErrorKind::usage,
                    choice.left_out.empty()
                        ? "pyext serves no Python " + text::printable(requires_python)
                        : "this pyext does not serve Python " + text::join(choice.left_out, ", "))
            .with_hint("`pyext doctor` lists the Pythons that it serves");
    }
    return choice;
}

TargetPython python_for_tools(const Options& options) {
    const auto is_fit = [](const TargetPython& python) {
        return python.minor() >= oldest_minor_for_tools && is_python_version(python.version) &&
               !python.version.ends_with('t');
    };
    try {
        if (TargetPython usual = interpreters::find_target(options.settings); is_fit(usual)) {
            return usual;
        }
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::usage) {
            throw;
        }
    }
    const auto installed = interpreters::installed_pythons();
    const auto found = std::ranges::find_if(installed, is_fit);
    if (found == installed.end()) {
        throw Error(ErrorKind::usage,
                    "pyext release needs a Python 3.10 or later to run its tools");
    }
    return *found;
}

std::string fetch_python(const std::string& version, const Architecture& architecture,
                         const Policy& policy, Conda& conda) {
    const std::string_view number = text::strip(version, "t");
    Strings packages = {
        fmt::format("python {}.*", number),
        fmt::format("python_abi {}.* *_cp{}", number, text::replace(version, ".", ""))};
    if (!architecture.is_native()) {
        packages.emplace_back("libstdcxx");  // The sysroot has none for the tests.
    }
    try {
        return conda.install({fmt::format("Python {} for {}", version, architecture.name),
                              &architecture, packages, policy.glibc});
    } catch (const Error& error) {
        throw error.kind() == ErrorKind::interrupted
            ? error
            : error.with_hint("if the channel lacks this Python, name the others with --python");
    }
}

TargetPython provide_python(TargetPython wanted, const Toolchain& tools, Conda& conda) {
    if (!wanted.executable.empty() && suits(wanted, tools)) {
        return wanted;
    }
    static const std::vector<TargetPython> installed = interpreters::installed_pythons();
    for (const TargetPython& python : installed) {
        if (python.version == wanted.version && suits(python, tools) && !is_alpha_or_beta(python)) {
            return python;
        }
    }
    const std::string prefix =
        fetch_python(wanted.version, native_architecture(), policies().front(), conda);
    wanted.executable = path::join(prefix, "bin/python3");
    return wanted;
}

}  // namespace pyext::release
