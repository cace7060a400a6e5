#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "os/process_table.hpp"
#include "os/text.hpp"
#include "sandbox/linux/reaper.hpp"
#include "sandbox/policy/limits.hpp"

namespace pyext::sandbox {

/// Measures a running build, and has its reaper stop it at the first limit that it passes. The
/// kernel can bound a group of processes only through cgroups, which an ordinary user seldom has.
class Watchdog {
public:
    /// `folders` are where the build writes. `helpers` of the reaper's descendants are not its own.
    Watchdog(const Limits& limits, const Reaper& reaper, Strings folders, unsigned helpers);
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    ~Watchdog() { stop_threads(); }

    /// For the thread that relays the build's output.
    void count_printed(std::uint64_t bytes);

    /// Once the build has ended: which limit it passed and the flag that raises it, if any.
    [[nodiscard]] std::optional<std::string> finish();

private:
    void repeat(std::chrono::milliseconds shortest, std::chrono::milliseconds longest,
                const std::function<void()>& check);
    void check_processes(const std::vector<os::ProcessStatus>& processes);
    void check_disk(const std::vector<os::ProcessStatus>& processes, const Strings& folders);
    void exceeded(std::string_view what, std::string_view flag);
    void stop_threads();

    Limits limits_;
    const Reaper& reaper_;
    Strings folders_;
    unsigned helpers_;
    std::chrono::steady_clock::time_point started_;
    std::int64_t started_on_disk_;
    std::uint64_t printed_ = 0;

    std::mutex mutex_;
    std::condition_variable finishing_;
    bool is_finished_ = false;
    std::optional<std::string> verdict_;
    std::thread process_thread_;
    std::thread disk_thread_;
};

}  // namespace pyext::sandbox
