#pragma once

#include <csignal>
#include <functional>

namespace pyext::os {

/// Runs steps in forked children, so that this process outlives them to clean up. While it exists,
/// a request to stop is passed on to the current step, or ends the next one.
class Steps {
public:
    Steps();
    Steps(const Steps&) = delete;
    Steps& operator=(const Steps&) = delete;
    ~Steps();

    /// Returns what `step` does, or 128 plus a signal. An exception is reported, as status 1.
    /// `meanwhile` runs in this process.
    [[nodiscard]] int run(const std::function<int()>& step,
                          const std::function<void()>& meanwhile = {}) const;

    /// Runs `step` for each number below `count`, `width` at a time. `progress` is told how many
    /// have ended, and the one that has run longest. After a request to stop, waits for those that
    /// are running and throws `ErrorKind::interrupted`.
    void run_side_by_side(std::size_t count, std::size_t width,
                          const std::function<void(std::size_t)>& step,
                          const std::function<void(std::size_t, std::size_t)>& progress) const;

private:
    sigset_t awaited_{};
    sigset_t previous_{};
};

}  // namespace pyext::os
