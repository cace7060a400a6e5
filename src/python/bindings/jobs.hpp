#pragma once

#include <functional>

#include "python/binding.hpp"
#include "python/current_build.hpp"

namespace pyext::python {

using MaybeEnvironment = std::optional<os::Environment>;
using MaybeFolder = std::optional<std::string>;

/// Call it before using the executor from another area.
void finish_jobs_at_exit();

/// Calls `body` without the GIL, letting Python's signal handlers run while it waits.
void wait_for(const std::function<void(exec::Cancel&)>& body);

}  // namespace pyext::python
