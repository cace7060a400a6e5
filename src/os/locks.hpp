#pragma once

#include <optional>
#include <string>

#include "os/descriptor.hpp"

namespace pyext::os {

/// Slots that unrelated processes share by locking bytes of one file. Unlike a token, a lock is
/// returned when its holder is killed. Nothing if all `count` are taken.
[[nodiscard]] std::optional<Descriptor> lock_shared_slot(const std::string& path, unsigned count);

/// Whether this process or one above it has an `flock` on `file`. True as well if that cannot be
/// known: waiting for one's own parent would never end.
[[nodiscard]] bool is_locked_by_ancestor(const Descriptor& file);

}  // namespace pyext::os
