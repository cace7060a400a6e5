#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/environment.hpp"
#include "os/text.hpp"

namespace pyext::os {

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
    std::vector<int> inherited{};  ///< Close-on-exec descriptors that this child keeps.
};

/// Starts a child with default signal handling. Throws `ErrorKind::exec` if it cannot start.
[[nodiscard]] pid_t start_process(const Launch& launch);
/// The exit status, or minus the number of the signal that ended it.
[[nodiscard]] int wait_for_process(pid_t child);

struct Finished {
    int status = 0;
    std::string output;
};
/// Runs a child to its end and collects its standard output.
[[nodiscard]] Finished capture_output(Launch launch);

/// fork(2), but the child's end sends no signal, and only a wait with `__WCLONE` sees it.
[[nodiscard]] pid_t fork_unseen();
/// From now on this process is killed when its parent ends.
void die_with_parent();

/// The kernel's number for the calling thread.
[[nodiscard]] pid_t thread_id();
[[nodiscard]] bool is_main_thread();

/// Becomes `argv`, whose first word is a path.
[[noreturn]] void replace_process(const Strings& argv);

}  // namespace pyext::os
