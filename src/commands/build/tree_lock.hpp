#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "os/descriptor.hpp"

namespace pyext::commands {

/// Makes builds in one project folder take turns, since they share `build/` and the egg-info.
///
/// The lock is on the folder itself, so it leaves no file, works in a read-only tree and ends with
/// the process. A build that the holder started, directly or not, goes ahead without it; so does
/// any build where the file system has no locks.
class TreeLock {
public:
    /// `on_signal` is called when a signal interrupts the wait, and can throw to give up.
    TreeLock(const std::string& folder, const std::function<void()>& on_signal);
    TreeLock(const TreeLock&) = delete;
    TreeLock& operator=(const TreeLock&) = delete;
    ~TreeLock();

private:
    os::Descriptor folder_;
    pid_t owner_;
};

}  // namespace pyext::commands
