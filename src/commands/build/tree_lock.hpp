#pragma once

#include <functional>
#include <string>

#include "os/folder_lock.hpp"

namespace pyext::commands {

/// Makes builds in one project folder take turns, since they share `build/` and the egg-info.
///
/// A build that the holder started, directly or not, goes ahead; so does any build where the file
/// system has no locks.
class TreeLock {
public:
    /// `checkpoint` is called again and again during the wait, and can throw to give up.
    TreeLock(const std::string& folder, const std::function<void()>& checkpoint);

private:
    os::FolderLock lock_;
};

}  // namespace pyext::commands
