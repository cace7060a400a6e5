#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/environment.hpp"
#include "os/error.hpp"
#include "os/text.hpp"

namespace pyext::os {

inline constexpr const char* default_search_path = "/bin:/usr/bin";

/// For a program that exec has refused with the error number `code`.
[[nodiscard]] Error cannot_start(const std::string& program, int code);

/// Looks `name` up as execvp does. A name with a slash is only checked.
[[nodiscard]] std::optional<std::string> find_program(const std::string& name,
                                                      std::string_view search_path);
/// The same, on this process's `PATH`.
[[nodiscard]] std::optional<std::string> find_program(const std::string& name);
/// The absolute path of the running executable.
[[nodiscard]] std::string own_executable();

/// The null-terminated array that exec calls take. It points into `strings`.
[[nodiscard]] std::vector<char*> c_array(const Strings& strings);
/// As NAME=VALUE strings.
[[nodiscard]] Strings environment_entries(const Environment& environment);

struct Launch {
    Strings argv;
    std::string directory{};                   ///< Empty: the current one.
    std::optional<Environment> environment{};  ///< Nothing: this process's.
    int input = -1;                            ///< -1 inherits, here and below.
    int output = -1;
    int errors = -1;
    bool own_group = false;  ///< Lead a new process group, so that its children can be signalled.
    std::vector<int> inherited{};  ///< What the child keeps besides its standard streams.
    bool inherits_all = false;     ///< It also keeps all that are not close-on-exec.
};

struct Finished {
    int status = 0;
    std::string output;
};
/// Runs a child to its end and collects its standard output.
[[nodiscard]] Finished capture_output(Launch launch);

/// fork(2), but the child's end sends no signal, and only a wait with `__WALL` sees it. No
/// fork handler runs, so where there are threads the child must not allocate or lock.
[[nodiscard]] pid_t fork_unseen();
/// From now on this process gets `signal` when the thread that started it ends.
void die_with_parent(int signal);

/// The kernel's number for the calling thread.
[[nodiscard]] pid_t thread_id();
[[nodiscard]] bool is_main_thread();

/// Becomes `argv`, whose first word is a path.
[[noreturn]] void replace_process(const Strings& argv);

}  // namespace pyext::os
