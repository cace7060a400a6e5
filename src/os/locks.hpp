#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "os/descriptor.hpp"

namespace pyext::os {

/// Gives its slot back though a fork of this process, such as a script's worker, has the file open.
class SlotLock {
public:
    explicit SlotLock(Descriptor file);
    SlotLock(SlotLock&&) noexcept = default;
    SlotLock& operator=(SlotLock&&) = delete;
    SlotLock(const SlotLock&) = delete;
    SlotLock& operator=(const SlotLock&) = delete;
    ~SlotLock();

private:
    Descriptor file_;
    pid_t owner_;
};

/// Slots that unrelated processes share by locking bytes of one file. Unlike a token, a lock is
/// returned when its holder is killed. It is enough to be able to read the file, as a
/// sandbox is. Nothing if all `count` are taken.
[[nodiscard]] std::optional<SlotLock> lock_shared_slot(const std::string& path, unsigned count);

}  // namespace pyext::os
