#pragma once

#include <deque>
#include <optional>

#include "exec/builder.hpp"

namespace pyext::exec {

/// Performs `jobs` by priority on up to `width` threads, which end with the call, or on one in
/// their order. After a failure
/// the jobs that are running finish, and no other starts.
[[nodiscard]] std::optional<Failure> perform_all(Builder& builder, std::deque<Job>& jobs,
                                                 unsigned width, InputSnapshot& snapshot,
                                                 Cancel& cancel);

}  // namespace pyext::exec
