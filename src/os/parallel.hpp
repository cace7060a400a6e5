#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "os/text.hpp"

namespace pyext::os {

/// The cores that this process may use: its affinity, cut down by any cgroup quota.
[[nodiscard]] unsigned usable_cores();

/// The folders of this process's cgroup and of its ancestors, in the unified hierarchy and in
/// version 1's hierarchy for `controller`. A limit in any of them binds.
[[nodiscard]] Strings cgroup_folders(std::string_view controller);

/// The cores that the cgroup at `folder` allows, rounded up; nothing if it has no quota.
[[nodiscard]] std::optional<unsigned> cgroup_core_quota(const std::string& folder);

/// Calls `body` for each index below `count`, on the caller's thread and on one more for every
/// `grain` items, up to `usable_cores()`. After an exception no further item starts, and the one
/// with the lowest index is rethrown. The threads end with the call, so a later fork is safe.
void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t)>& body);
/// The same with up to `max_threads`, for work that waits more than it computes.
void parallel_for(std::size_t count, std::size_t grain, unsigned max_threads,
                  const std::function<void(std::size_t)>& body);

}  // namespace pyext::os
