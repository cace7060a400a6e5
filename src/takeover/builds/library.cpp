// The library that `pyext run` preloads into every program below it. It hands a Python that is
// about to build to `pyext take-over`, before any Python code has run, and sees to it that children
// load the library too, whatever variables they are given. Below the sandbox, it also guards every
// other Python, and starts none that it could not guard.
//
// It runs before `main`, and between vfork and exec, so it uses no heap and no lock.

#include <alloca.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdlib>
#include <cstring>

#include "ipc/variables.hpp"
#include "preload/hooking.hpp"
#include "takeover/builds/guard.hpp"
#include "takeover/python_command.hpp"
#include "takeover/unseen.hpp"

namespace pyext::takeover {
namespace {

constexpr std::string_view preload_entry = "LD_PRELOAD=";
constexpr std::string_view not_taken_over = "pyext: error: cannot take over this build\n";

/// As `LD_PRELOAD` names this library.
const char* own_path = nullptr;
/// `ipc::run_variable`, with its name, as this process got it. Empty once the library has stopped.
std::array<char, PATH_MAX> run_entry{};
constexpr std::size_t run_name_size = std::string_view(ipc::run_variable).size() + 1;

const char* run_folder() { return run_entry.data() + run_name_size; }

bool is_confined() {
    return run_entry[0] != '\0' && std::string_view(run_folder()).ends_with(confined_mark);
}

/// The library stays where it is, so a program that outlives the run only carries it along. If the
/// run had the sandbox, such a program's builds are refused.
bool is_dormant() {
    return run_entry[0] == '\0' || (!is_confined() && ::access(run_folder(), F_OK) != 0);
}

/// Calls `start` with a program and its argv: these, or those of a pyext that refuses them.
template <typename Start>
int if_seen(const char* (*why_not)(const char*), const char* program, char* const* argv,
            Start start) {
    const char* const cause = is_confined() ? why_not(program) : nullptr;
    if (cause == nullptr) {
        return start(program, argv);
    }
    PathBuffer pyext{};
    join(pyext, {run_folder(), "/", executable_name});
    const std::array<const char*, 6> words = {pyext.data(), "guard", "refuse", program, cause};
    return start(pyext.data(), const_cast<char* const*>(words.data()));
}

void guard_any_python() {
    if (is_confined() && has_python() && !guard_python(own_path)) {
        hand_over(run_folder(),
                  {"guard", "refuse", program_invocation_name,
                   "pyext can see only into CPython 3.8 and later"},
                  {});
        give_up(not_taken_over);
    }
}

/// As opposed to a program that embeds one, and has a command line of its own.
bool is_interpreter(std::string_view name) {
    PathBuffer file{};
    const auto size = std::max<ssize_t>(::readlink("/proc/self/exe", file.data(), file.size()), 0);
    return std::ranges::any_of(
        std::array{name, std::string_view(file.data(), static_cast<std::size_t>(size))},
        [](auto path) { return mentions_any(file_name(path), {"python", "pypy", "graalpy"}); });
}

/// Calls `start` with a copy of `variables` that preloads this library, and names this run.
template <typename Start>
int with_preload(char* const* variables, Start start) {
    if (is_dormant()) {
        return start(variables);
    }
    std::size_t count = 0;
    std::string_view preloads;
    for (; variables != nullptr && variables[count] != nullptr; ++count) {
        if (const std::string_view entry = variables[count]; entry.starts_with(preload_entry)) {
            preloads = variables[count] + preload_entry.size();
        }
    }
    auto* const copy = static_cast<char**>(alloca((count + 3) * sizeof(char*)));
    copy[0] = static_cast<char*>(
        alloca(preload_entry.size() + preloads.size() + std::strlen(own_path) + 2));
    char* const end = append(append(copy[0], preload_entry), preloads);
    if (!mentions_any(preloads, {own_path})) {
        append(append(end, preloads.empty() ? "" : ":"), own_path);
    }
    copy[1] = run_entry.data();
    char** next = copy + 2;
    for (std::size_t index = 0; index < count; ++index) {
        const std::string_view entry = variables[index];
        if (!entry.starts_with(preload_entry) &&
            !entry.starts_with({run_entry.data(), run_name_size})) {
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

[[gnu::constructor]] void on_start(int count, char** argv) {
    Dl_info self{};
    ::dladdr(static_cast<void*>(&own_path), &self);
    own_path = self.dli_fname;
    char* const value = std::getenv(ipc::run_variable);
    std::string_view folder = value == nullptr ? "" : value;
    if (folder.empty() || folder.size() + run_name_size >= run_entry.size()) {
        return;
    }
    const bool is_seen = folder.ends_with(seen_mark);
    folder.remove_suffix(is_seen ? seen_mark.size() : 0);
    value[folder.size()] = '\0';
    append(append(append(run_entry.data(), ipc::run_variable), "="), folder);

    const std::span<char*> words(argv, static_cast<std::size_t>(count));
    if (!is_seen && count > 0 && is_interpreter(argv[0]) &&
        read_invocation(words).role != Role::none && !is_dormant()) {
        hand_over(folder, {"take-over", "--"}, words);
        give_up(not_taken_over);  // A build that went on by itself might be one that was to be
                                  // confined.
    }
    guard_any_python();
}

}  // namespace

PYEXT_HOOK(void, pyext_run_stop, ()) { pyext::takeover::run_entry[0] = '\0'; }

// CPython calls this first of all, also in a program that has loaded it after its own start.
PYEXT_HOOK(char*, setlocale, (int category, const char* locale)) {
    guard_any_python();
    return PYEXT_HIDDEN(setlocale)(category, locale);
}

#define PYEXT_EXEC_HOOK(name, why_not)                                                        \
    PYEXT_HOOK(int, name, (const char* program, char* const* argv, char* const* variables)) { \
        return if_seen(why_not, program, argv, [&](const char* file, char* const* words) {    \
            return with_preload(variables, [&](char* const* given) {                          \
                return PYEXT_HIDDEN(name)(file, words, given);                                \
            });                                                                               \
        });                                                                                   \
    }

PYEXT_EXEC_HOOK(execve, why_unseen)
PYEXT_EXEC_HOOK(execvpe, why_unseen_on_path)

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

#define PYEXT_SPAWN_HOOK(name, why_not)                                                            \
    PYEXT_HOOK(int, name,                                                                          \
               (pid_t * child, const char* program, const posix_spawn_file_actions_t* actions,     \
                const posix_spawnattr_t* attributes, char* const* argv, char* const* variables)) { \
        return if_seen(why_not, program, argv, [&](const char* file, char* const* words) {         \
            return with_preload(variables, [&](char* const* given) {                               \
                return PYEXT_HIDDEN(name)(child, file, actions, attributes, words, given);         \
            });                                                                                    \
        });                                                                                        \
    }

PYEXT_SPAWN_HOOK(posix_spawn, why_unseen)
PYEXT_SPAWN_HOOK(posix_spawnp, why_unseen_on_path)

// AddressSanitizer otherwise refuses to start a program into which anything is preloaded.
PYEXT_HOOK(const char*, __asan_default_options, ()) { return "verify_asan_link_order=0"; }

}  // namespace pyext::takeover
