#pragma once

#include <algorithm>
#include <initializer_list>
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
/// As a shell's, for a program that it cannot start.
inline constexpr int status_of_refusal = 126;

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
           name == "clang++" || name == "gfortran" || name == "f95" || name == "f77";
}

}  // namespace pyext::takeover
