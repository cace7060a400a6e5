#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <span>

#include "takeover/protocol.hpp"

/// Which Pythons are about to build, so that pyext can take their place. Below the sandbox, one
/// that is missed here still meets pyext/_guard.py.
namespace pyext::takeover {

enum class Role : std::uint8_t {
    none,
    hook_caller,   ///< A front end's script that imports a PEP 517 backend.
    setup_script,  ///< `python setup.py ...`
    inline_setup,  ///< `python -c` with code that uses setuptools, as pip's legacy builds.
    child_pip,     ///< The pip that pip starts to fill a build environment.
};

struct PythonInvocation {
    Role role = Role::none;
    std::size_t options_end = 1;  ///< Where the interpreter's own options end.
};

constexpr Role role_of_code(std::string_view code) {
    if (mentions_any(code, {" as backend\n"}) && mentions_any(code, {"sys.path"})) {
        return Role::hook_caller;  // uv's
    }
    return mentions_any(code, {"import setuptools", "from setuptools"}) &&
                   mentions_any(code, {"setup.py", "setup(", "build_meta"})
               ? Role::inline_setup
               : Role::none;
}

/// `words` are the script and its arguments, and `text` is how the script starts.
constexpr Role role_of_script(std::span<const char* const> words, std::string_view text) {
    // pyproject_hooks serves pip, build, poetry, pdm and hatch, and pyproject_api serves tox.
    const bool calls_hooks =
        (mentions_any(text, {"_BUILD_BACKEND"}) && mentions_any(text, {"\ndef build_wheel("})) ||
        mentions_any(text, {"\nclass BackendProxy"});
    if (calls_hooks && words.size() > 1) {
        return Role::hook_caller;
    }
    const auto is_overlay = [](std::string_view word) { return word == "--ignore-installed"; };
    if (file_name(words.front()) == "__pip-runner__.py" && std::ranges::any_of(words, is_overlay) &&
        std::ranges::any_of(words,
                            [](auto word) { return mentions_any(word, {"/pip-build-env-"}); })) {
        return Role::child_pip;
    }
    const auto is_build_command = [](std::string_view word) {
        return word == "build_ext" || word == "build_clib" || word == "bdist_wheel" ||
               word == "bdist_egg" || word == "egg_info" || word == "dist_info";
    };
    const bool builds = mentions_any(text, {"setup", "distutils"}) &&
                        std::ranges::any_of(words.subspan(1), is_build_command);
    return builds || file_name(words.front()) == "setup.py" ? Role::setup_script : Role::none;
}

inline Role role_of_script(std::span<const char* const> words) {
    constexpr std::size_t most_read = 1U << 17U;
    std::array<char, most_read> text{};
    // A pipe is left unread, since it cannot be read by offset.
    const int file = ::open(words.front(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const ssize_t size = std::max<ssize_t>(::pread(file, text.data(), text.size(), 0), 0);
    ::close(file);
    return role_of_script(words, {text.data(), static_cast<std::size_t>(size)});
}

/// What part the Python with this command line has in a build.
inline PythonInvocation read_invocation(std::span<const char* const> argv) {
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
