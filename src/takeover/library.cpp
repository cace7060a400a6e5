// The library that `pyext run` preloads into every program below it. It hands a Python that is
// about to build to `pyext take-over`, before any Python code has run, and sees to it that children
// load the library too, whatever variables they are given.
//
// It runs before `main`, and between vfork and exec, so it uses no heap and no lock.

#include <alloca.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdarg>
#include <cstdlib>
#include <cstring>

#include "preload/hooking.hpp"
#include "takeover/protocol.hpp"

namespace pyext::takeover {
namespace {

constexpr std::string_view preload_entry = "LD_PRELOAD=";
constexpr int status_of_refusal = 126;

/// As `LD_PRELOAD` names this library.
const char* own_path = nullptr;

std::string_view run_folder() {
    return {own_path, std::strlen(own_path) - library_name.size() - 1};
}

/// A project can have its front end set any variable, but does not know the folder's name.
bool names_this_run(const char* variable) {
    const char* const value = std::getenv(variable);
    return value != nullptr && value == run_folder();
}

bool is_dormant() {
    return own_path == nullptr || names_this_run(folder_variable) || ::access(own_path, F_OK) != 0;
}

char* append(char* end, std::string_view text) {
    std::memcpy(end, text.data(), text.size());
    end[text.size()] = '\0';
    return end + text.size();
}

/// Calls `start` with `variables`, or with a copy of them that preloads this library.
template <typename Start>
int with_preload(char* const* variables, Start start) {
    std::size_t count = 0;
    std::string_view preloads;
    for (; variables != nullptr && variables[count] != nullptr; ++count) {
        if (const std::string_view entry = variables[count]; entry.starts_with(preload_entry)) {
            preloads = variables[count] + preload_entry.size();
        }
    }
    if (is_dormant() || mentions_any(preloads, {own_path})) {
        return start(variables);
    }
    auto* const copy = static_cast<char**>(alloca((count + 2) * sizeof(char*)));
    copy[0] = static_cast<char*>(
        alloca(preload_entry.size() + preloads.size() + std::strlen(own_path) + 2));
    append(append(append(append(copy[0], preload_entry), preloads), preloads.empty() ? "" : ":"),
           own_path);
    char** next = copy + 1;
    for (std::size_t index = 0; index < count; ++index) {
        if (!std::string_view(variables[index]).starts_with(preload_entry)) {
            *next++ = variables[index];
        }
    }
    *next = nullptr;
    return start(copy);
}

/// Calls `start` with the argv that an `execl` call spells out, and what follows it.
template <typename Start>
int with_listed_words(const char* first, va_list rest, Start start) {
    va_list counted;
    va_copy(counted, rest);
    std::size_t count = 1;
    while (va_arg(counted, char*) != nullptr) {
        ++count;
    }
    va_end(counted);
    auto* const argv = static_cast<char**>(alloca((count + 1) * sizeof(char*)));
    argv[0] = const_cast<char*>(first);
    for (std::size_t index = 1; index <= count; ++index) {
        argv[index] = va_arg(rest, char*);
    }
    return start(argv, rest);
}

/// A build that went on by itself might be one that was to be confined, so this never returns.
[[noreturn]] void hand_over(std::span<char*> argv) {
    std::array<char, PATH_MAX> executable{};
    append(append(append(executable.data(), run_folder()), "/"), executable_name);
    auto* const words = static_cast<const char**>(alloca((argv.size() + 4) * sizeof(char*)));
    words[0] = executable.data();
    words[1] = "take-over";
    words[2] = "--";
    *std::ranges::copy(argv, words + 3).out = nullptr;
    ::syscall(SYS_execve, words[0], words, environ);
    constexpr std::string_view message = "pyext: error: cannot take over this build\n";
    ::syscall(SYS_write, STDERR_FILENO, message.data(), message.size());
    ::_exit(status_of_refusal);
}

[[gnu::constructor]] void on_start(int count, char** argv) {
    Dl_info self{};
    ::dladdr(static_cast<void*>(&own_path), &self);
    own_path = self.dli_fname;
    if (names_this_run(seen_variable)) {
        ::unsetenv(seen_variable);
        return;
    }
    const std::span<char*> words(argv, static_cast<std::size_t>(count));
    if (read_invocation(words).role != Role::none && !is_dormant()) {
        hand_over(words);
    }
}

}  // namespace

PYEXT_HOOK(int, execve, (const char* program, char* const* argv, char* const* variables)) {
    return with_preload(
        variables, [&](char* const* given) { return PYEXT_HIDDEN(execve)(program, argv, given); });
}

PYEXT_HOOK(int, execvpe, (const char* program, char* const* argv, char* const* variables)) {
    return with_preload(
        variables, [&](char* const* given) { return PYEXT_HIDDEN(execvpe)(program, argv, given); });
}

PYEXT_HOOK(int, fexecve, (int program, char* const* argv, char* const* variables)) {
    return with_preload(
        variables, [&](char* const* given) { return PYEXT_HIDDEN(fexecve)(program, argv, given); });
}

PYEXT_HOOK(int, execv, (const char* program, char* const* argv)) {
    return pyext_hookexecve(program, argv, environ);
}

PYEXT_HOOK(int, execvp, (const char* program, char* const* argv)) {
    return pyext_hookexecvpe(program, argv, environ);
}

// NOLINTBEGIN(bugprone-macro-parentheses, cert-dcl50-cpp, modernize-avoid-variadic-functions)
#define PYEXT_LIST_HOOK(name, call, variables)                                                \
    PYEXT_HOOK(int, name, (const char* program, const char* first, ...)) {                    \
        va_list words;                                                                        \
        va_start(words, first);                                                               \
        const int result =                                                                    \
            with_listed_words(first, words, [&](char** argv, [[maybe_unused]] va_list rest) { \
                return pyext_hook##call(program, argv, variables);                            \
            });                                                                               \
        va_end(words);                                                                        \
        return result;                                                                        \
    }

PYEXT_LIST_HOOK(execl, execve, environ)
PYEXT_LIST_HOOK(execlp, execvpe, environ)
PYEXT_LIST_HOOK(execle, execve, va_arg(rest, char**))
// NOLINTEND(bugprone-macro-parentheses, cert-dcl50-cpp, modernize-avoid-variadic-functions)

#define PYEXT_SPAWN_HOOK(name)                                                                     \
    PYEXT_HOOK(int, name,                                                                          \
               (pid_t * child, const char* program, const posix_spawn_file_actions_t* actions,     \
                const posix_spawnattr_t* attributes, char* const* argv, char* const* variables)) { \
        return with_preload(variables, [&](char* const* given) {                                   \
            return PYEXT_HIDDEN(name)(child, program, actions, attributes, argv, given);           \
        });                                                                                        \
    }

PYEXT_SPAWN_HOOK(posix_spawn)
PYEXT_SPAWN_HOOK(posix_spawnp)

// AddressSanitizer otherwise refuses to start a program into which anything is preloaded.
PYEXT_HOOK(const char*, __asan_default_options, ()) { return "verify_asan_link_order=0"; }

}  // namespace pyext::takeover
