#pragma once

#include <sys/types.h>

#include <string>

#include "os/descriptor.hpp"

namespace pyext::os {

/// A lock on a folder that `flock` neither sees nor disturbs. It leaves no file, works in a
/// read-only tree and ends with the process.
///
/// A folder opens only for reading, and so takes only shared record locks. Each process therefore
/// locks a byte of its own, whose position names it, and backs off if it then finds another.
class FolderLock {
public:
    explicit FolderLock(const std::string& folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

    /// False if the caller should wait and try again. True, but without the lock, if locks do not
    /// work here, or if the holder is or may be this process or one above it: that wait would never
    /// end.
    [[nodiscard]] bool try_lock();

private:
    Descriptor folder_;
    pid_t owner_;
};

}  // namespace pyext::os
