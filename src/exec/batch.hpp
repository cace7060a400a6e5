#pragma once

#include <deque>
#include <optional>

#include "exec/job.hpp"

namespace pyext::exec {

/// Performs `jobs` by priority on up to `width` threads, which end with the call. After a failure
/// the jobs that are running finish, and no other starts.
[[nodiscard]] std::optional<Failure> perform_all(std::deque<Job>& jobs, unsigned width,
                                                 InputSnapshot& snapshot, Cancel& cancel);

}  // namespace pyext::exec
