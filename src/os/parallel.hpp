#pragma once

#include <cstddef>
#include <functional>

namespace pyext::os {

/// Calls `body` for each index below `count`, on the caller's thread and on one more for every
/// `grain` items, up to `usable_cores()`. After an exception no further item starts, and the one
/// with the lowest index is rethrown. The threads end with the call, so a later fork is safe.
void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t)>& body);
/// The same with up to `max_threads`, for work that waits more than it computes.
void parallel_for(std::size_t count, std::size_t grain, unsigned max_threads,
                  const std::function<void(std::size_t)>& body);

}  // namespace pyext::os
