#pragma once

#include <cstdint>
#include <span>
#include <string_view>

/// The system calls that a build may make: those that it makes freely, and those that wait for the
/// supervisor. Any other fails with ENOSYS, so a call that Linux gains later is closed.
namespace pyext::sandbox {

/// What the supervisor does with a call.
enum class Treatment : std::uint8_t {
    // It takes note; the kernel decides.
    open,
    create,
    make_node,
    make_folder,
    change,
    unlink,
    link,
    execute,
    send_to,
    // It makes the call itself, on files that the build may change.
    set_mode,
    set_owner,
    set_times,
    set_times_in_microseconds,
    set_times_in_seconds,
    truncate,
    // It decides, or connects for the build.
    make_socket,
    connect,
    bind,
    // It checks which process is meant. A PID namespace makes these needless.
    signal,
    reach_process,
    set_priority,
    regroup,
};

inline constexpr int no_argument = -1;

/// The positions of the arguments that name a file. Without a path, the descriptor is the file.
struct FileArguments {
    int descriptor = no_argument;
    int path = no_argument;
    int flags = no_argument;  ///< AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH.
};

struct WatchedCall {
    const char* name;
    Treatment treatment;
    FileArguments file{};
    int detail = no_argument;  ///< The first argument that says what to do, or to which process.
    FileArguments source{};    ///< Of a rename or link.
};

[[nodiscard]] std::span<const WatchedCall> watched_calls();
/// Null if this architecture's call `number` is not watched.
[[nodiscard]] const WatchedCall* find_watched_call(int number);
[[nodiscard]] bool concerns_processes(Treatment treatment);

/// Names, separated by spaces.
[[nodiscard]] std::string_view free_calls();
/// These fail as on a file system without the feature, which every copying tool tolerates.
[[nodiscard]] std::string_view unsupported_calls();

}  // namespace pyext::sandbox
