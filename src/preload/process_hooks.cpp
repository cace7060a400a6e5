// The calls through which a program starts others, or learns something that is not in a file.
//
// Every launch is counted against the programs that then report their start. So a program that
// cannot be watched, and a launch through a call that is not hooked here, both show as a mismatch.

#include <spawn.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <ctime>
#include <string_view>

#include "preload/recorder.hpp"

namespace pyext::preload {
namespace {

enum class Lookup : std::uint8_t { as_given, on_search_path };

/// A build that is traced as a whole gives each of its compiles a log of its own.
bool names_another_log(char* const* variables) {
    const std::string_view name = ipc::file_log_variable;
    const char* const own = find_variable(ipc::file_log_variable);
    for (; own != nullptr && variables != nullptr && *variables != nullptr; ++variables) {
        const std::string_view entry = *variables;
        if (entry.starts_with(name) && (*variables)[name.size()] == '=') {
            return std::strcmp(*variables + name.size() + 1, own) != 0;
        }
    }
    return false;
}

/// `call` gives 0 or an error number; an exec returns only with the latter.
template <typename Call>
int logged_launch(const char* program, Lookup lookup, Call call) {
    const bool is_searched =
        lookup == Lookup::on_search_path && std::strchr(program, '/') == nullptr;
    note(Operation::launched, is_searched ? program : "");
    const int code = call();
    if (code != 0) {
        note(Operation::launch_failed);
        if (!is_searched) {
            note_path(Operation::probed, AT_FDCWD, program,
                      code == ENOENT ? Answer::missing : Answer::unknown);
        }
    }
    return code;
}

/// The date and time macros are the only reason that a compiler has to break a time into fields.
/// With SOURCE_DATE_EPOCH it breaks that one up instead, and does so in UTC.
void note_universal_time() {
    if (find_variable("SOURCE_DATE_EPOCH") == nullptr) {
        note(Operation::clock);
    }
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): `arguments` brings its own.
#define PYEXT_EXEC_HOOK(name, lookup, parameters, arguments) \
    PYEXT_HOOK(int, name, parameters) {                      \
        logged_launch(program, Lookup::lookup, [&] {         \
            PYEXT_HIDDEN(name) arguments;                    \
            return errno;                                    \
        });                                                  \
        return -1;                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)

PYEXT_EXEC_HOOK(execv, as_given, (const char* program, char* const* argv), (program, argv))
PYEXT_EXEC_HOOK(execvp, on_search_path, (const char* program, char* const* argv), (program, argv))
PYEXT_EXEC_HOOK(execve, as_given, (const char* program, char* const* argv, char* const* variables),
                (program, argv, variables))
PYEXT_EXEC_HOOK(execvpe, on_search_path,
                (const char* program, char* const* argv, char* const* variables),
                (program, argv, variables))

#define PYEXT_SPAWN_HOOK(name, lookup)                                                             \
    PYEXT_HOOK(int, name,                                                                          \
               (pid_t * child, const char* program, const posix_spawn_file_actions_t* actions,     \
                const posix_spawnattr_t* attributes, char* const* argv, char* const* variables)) { \
        const auto call = [&] {                                                                    \
            return PYEXT_HIDDEN(name)(child, program, actions, attributes, argv, variables);       \
        };                                                                                         \
        return names_another_log(variables) ? call()                                               \
                                            : logged_launch(program, Lookup::lookup, call);        \
    }

PYEXT_SPAWN_HOOK(posix_spawn, as_given)
PYEXT_SPAWN_HOOK(posix_spawnp, on_search_path)

// nvcc starts its stages this way.
PYEXT_HOOK(int, system, (const char* line)) {
    note(Operation::launched);
    return PYEXT_HIDDEN(system)(line);
}

// Allocators ask for variables while they start, when `dlsym` would need them to allocate.
PYEXT_HOOK(char*, getenv, (const char* name)) {
    note(Operation::variable, name);
    return find_variable(name);
}

PYEXT_HOOK(char*, secure_getenv, (const char* name)) { return pyext_hookgetenv(name); }

PYEXT_HOOK(std::tm*, localtime, (const std::time_t* time)) {
    note(Operation::clock);
    return PYEXT_HIDDEN(localtime)(time);
}

PYEXT_HOOK(std::tm*, localtime_r, (const std::time_t* time, std::tm* fields)) {
    note(Operation::clock);
    return PYEXT_HIDDEN(localtime_r)(time, fields);
}

PYEXT_HOOK(std::tm*, gmtime, (const std::time_t* time)) {
    note_universal_time();
    return PYEXT_HIDDEN(gmtime)(time);
}

PYEXT_HOOK(std::tm*, gmtime_r, (const std::time_t* time, std::tm* fields)) {
    note_universal_time();
    return PYEXT_HIDDEN(gmtime_r)(time, fields);
}

PYEXT_HOOK(int, connect, (int socket, const sockaddr* address, socklen_t size)) {
    note(Operation::network);
    return PYEXT_HIDDEN(connect)(socket, address, size);
}

}  // namespace pyext::preload
