#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <unordered_set>
#include <vector>

namespace pyext::os {

/// A process, from /proc. Numbers are as this process sees them, but for the two own ones.
struct ProcessStatus {
    pid_t pid = 0;
    pid_t own_pid = 0;     ///< In its own PID namespace.
    pid_t own_thread = 0;  ///< Of the task asked about, likewise.
    pid_t parent = 0;
    pid_t group = 0;
    std::uint64_t threads = 0;
    /// Bytes that no file backs; those shared after a fork count in full.
    std::uint64_t memory = 0;
};

/// `task` may be a thread. Nothing if it is gone.
[[nodiscard]] std::optional<ProcessStatus> process_status(pid_t task);

/// As `ProcessStatus::memory`, but with shared pages divided among their users. Slow.
[[nodiscard]] std::uint64_t proportional_memory(const ProcessStatus& process);

/// The space in files that `pid` holds open and that no folder lists.
[[nodiscard]] std::uint64_t unlisted_file_space(pid_t pid);

[[nodiscard]] bool descends_from(pid_t task, pid_t ancestor);

[[nodiscard]] std::unordered_set<pid_t> running_processes();

/// Lists the descendants of a process. Repeated listings are cheap, as strangers are remembered.
class Descendants {
public:
    /// `strangers` were running a moment before `ancestor` started.
    explicit Descendants(pid_t ancestor, std::unordered_set<pid_t> strangers = {})
        : ancestor_(ancestor), strangers_(std::move(strangers)) {}

    [[nodiscard]] std::vector<ProcessStatus> list();

private:
    pid_t ancestor_;
    std::unordered_set<pid_t> strangers_;
    unsigned listings_ = 0;
};

}  // namespace pyext::os
