#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

/// What pyext and the libraries that take over builds and compiles agree on. Those have no C++
/// runtime, so nothing here allocates or throws.
namespace pyext::takeover {

/// The library that `pyext run` preloads, and the one that make gets.
inline constexpr std::string_view run_library = "libpyext_run.so";
inline constexpr std::string_view make_library = "libpyext_make.so";
/// In the folder of a record, a link to the executable that these hand over to.
inline constexpr std::string_view executable_name = "pyext";
/// A function of the run's library, after which it does nothing more in this process.
inline constexpr const char* stop_function = "pyext_run_stop";
/// Ends `ipc::run_variable` for a Python that pyext has looked at, and leaves as it is. The library
/// never passes it on, so a project cannot have its front end set it.
inline constexpr std::string_view seen_mark = "/seen";
/// Ends the folder of a run with the sandbox, so that its processes know that when it is gone.
inline constexpr std::string_view confined_mark = "/confined";

enum class Role : std::uint8_t {
    none,
    hook_caller,   ///< A front end's script that imports a PEP 517 backend.
    setup_script,  ///< `python setup.py ...`
    inline_setup,  ///< `python -c` with code that uses setuptools, as pip's legacy builds.
};

struct PythonInvocation {
    Role role = Role::none;
    std::size_t options_end = 1;  ///< Where the interpreter's own options end.
};

constexpr bool mentions_any(std::string_view text, std::initializer_list<std::string_view> pieces) {
    return std::ranges::any_of(
        pieces, [&](std::string_view piece) { return text.find(piece) != std::string_view::npos; });
}

constexpr std::string_view file_name(std::string_view path) {
    path.remove_prefix(path.rfind('/') + 1);
    return path;
}

/// Also with a target before it or a version after it, as in `x86_64-linux-gnu-gcc-15`.
constexpr bool is_compiler_name(std::string_view program) {
    std::string_view name = file_name(program);
    name.remove_suffix(name.size() - (name.find_last_not_of("0123456789.-") + 1));
    name.remove_prefix(name.rfind('-') + 1);
    return name == "cc" || name == "gcc" || name == "clang" || name == "c++" || name == "g++" ||
           name == "clang++";
}

constexpr Role role_of_code(std::string_view code) {
    if (mentions_any(code, {" as backend\n"}) && mentions_any(code, {"sys.path"})) {
        return Role::hook_caller;  // uv's
    }
    return mentions_any(code, {"import setuptools", "from setuptools"}) &&
                   mentions_any(code, {"setup.py", "setup(", "build_meta"})
               ? Role::inline_setup
               : Role::none;
}

constexpr Role role_of_script(std::span<const char* const> words) {
    const std::string_view script = words.front();
    // pyproject_hooks serves pip, build, poetry and pdm, and pyproject_api serves tox.
    if (script.ends_with("_in_process.py") || script.ends_with("pyproject_api/_backend.py")) {
        return Role::hook_caller;
    }
    const auto is_build_command = [](std::string_view word) {
        return word == "build_ext" || word == "build_clib" || word == "bdist_wheel" ||
               word == "bdist_egg" || word == "egg_info" || word == "dist_info";
    };
    const bool builds = script.ends_with(".py") && words.size() > 1 && is_build_command(words[1]);
    return builds || file_name(script) == "setup.py" ? Role::setup_script : Role::none;
}

/// What part the process with this command line has in a build.
constexpr PythonInvocation read_invocation(std::span<const char* const> argv) {
    const std::string_view program = argv.empty() ? "" : file_name(argv.front());
    if (!program.starts_with("python") && !program.starts_with("pypy") &&
        !program.starts_with("graalpy")) {
        return {};
    }
    for (std::size_t at = 1; at < argv.size(); ++at) {
        const std::string_view word = argv[at];
        const bool has_next = at + 1 < argv.size();
        if (!word.starts_with('-')) {
            return {role_of_script(argv.subspan(at)), at};
        }
        if (word == "--" && has_next) {
            return {role_of_script(argv.subspan(at + 1)), at};
        }
        if (word.starts_with("--")) {
            at += word == "--check-hash-based-pycs" ? 1 : 0;
            continue;
        }
        const std::size_t letter = word.find_first_of("cmWX");
        const bool is_last = letter + 1 == word.size();
        if (word == "-" || (letter != std::string_view::npos && word[letter] == 'm')) {
            return {};
        }
        if (letter != std::string_view::npos && word[letter] == 'c') {
            return {role_of_code(is_last && has_next ? argv[at + 1] : word), at};
        }
        at += is_last ? 1 : 0;
    }
    return {};
}

}  // namespace pyext::takeover
