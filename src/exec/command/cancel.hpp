#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

namespace pyext::exec {

/// How long any wait may last before it looks at its `Cancel` again.
inline constexpr std::chrono::milliseconds cancel_tick{10};

/// Ends waits early: on request from another thread, and on any Ctrl-C after it was made.
/// Jobs lead their own process groups, so the terminal's signal reaches only pyext.
class Cancel {
public:
    /// `poll` runs now and then on the thread that made this, and may throw to end the wait. It is
    /// where a script's own signal handlers get their turn.
    explicit Cancel(std::function<void()> poll = {});

    void request() { is_requested_ = true; }
    [[nodiscard]] bool is_requested() const;
    /// Throws `ErrorKind::interrupted` once requested. Call it with no lock held.
    void check();

private:
    std::atomic<bool> is_requested_ = false;
    unsigned interrupts_at_start_;
    std::function<void()> poll_;
    std::thread::id owner_ = std::this_thread::get_id();
    std::chrono::steady_clock::time_point last_poll_ = std::chrono::steady_clock::now();
};

/// Makes Ctrl-C visible to every `Cancel`, on whichever thread it waits. The handler that is in
/// place is still called; where there is none, or the signal is ignored, nothing changes.
void watch_for_interrupts();

}  // namespace pyext::exec
