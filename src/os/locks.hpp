#pragma once

#include <optional>
#include <string>

#include "os/descriptor.hpp"

namespace pyext::os {

/// Slots that unrelated processes share by locking bytes of one file. Unlike a token, a lock is
/// returned when its holder is killed. It is enough to be able to read the file, as a
/// sandbox is. Nothing if all `count` are taken.
[[nodiscard]] std::optional<Descriptor> lock_shared_slot(const std::string& path, unsigned count);

}  // namespace pyext::os
