#pragma once

#include <csignal>
#include <functional>

/// Runs work in a fork, so that this process outlives it to clean up.
///
/// A signal that is sent to this process reaches the fork once, whether or not its whole group got
/// it. If this process is killed, or the fork fails after a request to stop, all that the fork has
/// started in this session is ended too.
namespace pyext::os {

struct Ending {
    int status = 0;  ///< The exit status, or minus the number of the signal.
    int stop_signal =
        0;  ///< The SIGINT, SIGTERM, SIGHUP or SIGQUIT that has asked to stop, if any.

    /// As a shell gives it.
    [[nodiscard]] int shell_status() const { return status < 0 ? 128 - status : status; }
};

/// `body` gives the exit status; an exception in it is reported, as status 1. This process calls
/// `after_fork` once the fork is made.
[[nodiscard]] Ending supervise(const std::function<int()>& body,
                               const std::function<void()>& after_fork = {});

/// The same for work that reports its own failure. Throws `ErrorKind::interrupted` after a request
/// to stop, and otherwise gives whether it has succeeded.
[[nodiscard]] bool succeeds_in_fork(const std::function<void()>& work);

/// Runs `work` for each number below `count`, `width` at a time. `progress` is told how many have
/// ended, and the one that has run longest. Throws `ErrorKind::interrupted` after a request to
/// stop, once none is running.
void supervise_each(std::size_t count, std::size_t width,
                    const std::function<void(std::size_t)>& work,
                    const std::function<void(std::size_t, std::size_t)>& progress);

/// `status`, unless it stands for a signal: this process then ends by the same. A shell leaves its
/// loop after Ctrl-C only if it sees that.
[[nodiscard]] int pass_on(int status);

}  // namespace pyext::os
