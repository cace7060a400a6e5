#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "os/descriptor.hpp"
#include "os/process_table.hpp"
#include "sandbox/workspace.hpp"

namespace pyext::sandbox {

/// A process between pyext and a build, which sees to it that nothing outlives the build. Every
/// orphan becomes its child, and it kills them all when the build's first process ends, when it is
/// told to, or when pyext dies; in that case it also removes the workspace.
class Reaper {
public:
    /// `become_build` runs in the reaper's child, in a session of its own, and must not return.
    Reaper(const Workspace& workspace, const std::function<void()>& become_build);
    Reaper(const Reaper&) = delete;
    Reaper& operator=(const Reaper&) = delete;
    ~Reaper() { finish(); }

    [[nodiscard]] pid_t pid() const { return pid_; }
    /// For listing the build's processes.
    [[nodiscard]] os::Descendants descendants() const { return os::Descendants(pid_, strangers_); }
    /// Becomes readable when the build is over.
    [[nodiscard]] int descriptor() const { return line_.get(); }
    /// Asks for the build to be killed. Safe from any thread.
    void stop() const;
    /// Kills what is left and waits until it is gone. Returns the first process's status, as a
    /// shell gives it.
    int finish();

private:
    std::unordered_set<pid_t> strangers_ = os::running_processes();
    pid_t pid_ = 0;
    os::Descriptor line_;
    std::optional<int> status_;
};

/// Two connected Unix sockets, close-on-exec.
[[nodiscard]] std::pair<os::Descriptor, os::Descriptor> make_socket_pair();

/// Makes `kept[n]` this process's descriptor n, inheritable, and closes all others. A negative
/// entry leaves its number closed.
void keep_only_descriptors(std::vector<int> kept);

}  // namespace pyext::sandbox
