#pragma once

#include <csignal>
#include <functional>

namespace pyext::cli {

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

private:
    sigset_t awaited_{};
    sigset_t previous_{};
};

}  // namespace pyext::cli
