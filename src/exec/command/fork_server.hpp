#pragma once

#include <sys/types.h>

#include <cstddef>
#include <functional>

#include "os/descriptor.hpp"

namespace pyext::exec {

/// A copy of this process, frozen at one moment, that forks a worker for each task. So any thread
/// can start a worker later, and every worker starts from the same state. None of them has this
/// process's descriptors or gets its Ctrl-C, and none outlives it. Thread-safe.
class ForkServer {
public:
    struct Hooks {
        /// fork(2), with whatever the host needs before and after it.
        std::function<pid_t()> fork;
        /// Runs once, in the server, for what all workers would otherwise repeat.
        std::function<void()> prepare;
        /// Runs in a worker, which ends when this returns or throws.
        std::function<void(std::size_t task, const os::Descriptor& channel)> work;
    };

    /// Forks on the calling thread. This process keeps nothing of `hooks`.
    explicit ForkServer(const Hooks& hooks);
    ForkServer(const ForkServer&) = delete;
    ForkServer& operator=(const ForkServer&) = delete;
    /// Ends the server and all its workers.
    ~ForkServer();

    /// The read end of the worker's channel. It reaches its end when the worker has ended, or if
    /// there can be no worker.
    [[nodiscard]] os::Descriptor start(std::size_t task) const;
    /// Ends a worker if it still runs. Call it once for each `start`.
    void dismiss(std::size_t task) const;

private:
    os::Descriptor socket_;
    pid_t group_ = 0;  ///< Of the server and its workers.
};

}  // namespace pyext::exec
