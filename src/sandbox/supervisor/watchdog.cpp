#include "sandbox/supervisor/watchdog.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sandbox/untrusted_files.hpp"

namespace pyext::sandbox {

Watchdog::Watchdog(const Limits& limits, const Reaper& reaper, Strings folders, unsigned helpers)
    : limits_(limits),
      reaper_(reaper),
      folders_(std::move(folders)),
      helpers_(helpers),
      started_(std::chrono::steady_clock::now()),
      // Not the clock that stamps files: its present tick may also be that of the project's copy.
      started_on_disk_(
          std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count()) {
    using namespace std::chrono_literals;
    process_thread_ = std::thread([this] {
        os::Descendants build = reaper_.descendants();
        repeat(25ms, 200ms, [&] { check_processes(build.list()); });
    });
    disk_thread_ = std::thread([this] {
        os::Descendants build = reaper_.descendants();
        repeat(250ms, 5s, [&] { check_disk(build.list(), folders_); });
    });
}

/// Pauses in proportion to what a check takes, so that watching costs little of one core.
void Watchdog::repeat(std::chrono::milliseconds shortest, std::chrono::milliseconds longest,
                      const std::function<void()>& check) {
    constexpr int pause_per_check = 200;
    std::chrono::nanoseconds pause = shortest;
    std::unique_lock lock(mutex_);
    while (!finishing_.wait_for(lock, pause, [this] { return is_finished_; })) {
        lock.unlock();
        const auto before = std::chrono::steady_clock::now();
        check();
        const auto taken = std::chrono::steady_clock::now() - before;
        pause = std::clamp<std::chrono::nanoseconds>(taken * pause_per_check, shortest, longest);
        lock.lock();
    }
}

void Watchdog::check_processes(const std::vector<os::ProcessStatus>& processes) {
    constexpr std::uint64_t spare_threads = 4096;
    if (std::chrono::steady_clock::now() - started_ > limits_.time) {
        exceeded(fmt::format("ran for more than {} s", limits_.time.count()), "--max-time");
    }
    std::uint64_t threads = 0;
    std::uint64_t memory = 0;
    for (const os::ProcessStatus& process : processes) {
        threads += process.threads;
        memory += process.memory;
    }
    if (processes.size() > limits_.processes + helpers_) {
        exceeded(fmt::format("had more than {} processes", limits_.processes), "--max-processes");
    } else if (threads > limits_.processes + spare_threads) {
        exceeded(fmt::format("had {} threads", threads), "--max-processes");
    } else if (memory > limits_.memory) {
        memory = 0;
        for (const os::ProcessStatus& process : processes) {
            memory += os::proportional_memory(process);
        }
        if (memory > limits_.memory) {
            exceeded("used more than " + display_size(limits_.memory) + " of memory",
                     "--max-memory");
        }
    }
}

void Watchdog::check_disk(const std::vector<os::ProcessStatus>& processes, const Strings& folders) {
    std::uint64_t used = 0;
    for (const os::ProcessStatus& process : processes) {
        used += os::unlisted_file_space(process.pid);
    }
    for (const std::string& folder : folders) {
        const auto space = space_used_since(folder, started_on_disk_, limits_.output);
        if (!space) {
            exceeded(fmt::format("has folders more than {} deep", deepest_walk), "no flag");
        }
        used += space.value_or(0);
    }
    if (used >= limits_.output) {
        exceeded("wrote more than " + display_size(limits_.output) + " of files", "--max-output");
    }
}

void Watchdog::count_printed(std::uint64_t bytes) {
    printed_ += bytes;
    if (printed_ > limits_.output) {
        exceeded("printed more than " + display_size(limits_.output), "--max-output");
    }
}

void Watchdog::exceeded(std::string_view what, std::string_view flag) {
    const std::scoped_lock lock(mutex_);
    if (!verdict_) {
        verdict_ = fmt::format("the build {}; {} raises the limit", what, flag);
        reaper_.stop();
    }
}

void Watchdog::stop_threads() {
    {
        const std::scoped_lock lock(mutex_);
        is_finished_ = true;
    }
    finishing_.notify_all();
    for (std::thread* const thread : {&process_thread_, &disk_thread_}) {
        if (thread->joinable()) {
            thread->join();
        }
    }
}

std::optional<std::string> Watchdog::finish() {
    stop_threads();
    // A short build ends before the first look. The cache is left out, as it may be large.
    check_disk({}, {folders_.front()});
    const std::scoped_lock lock(mutex_);
    return verdict_;
}

}  // namespace pyext::sandbox
