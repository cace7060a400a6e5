#pragma once

#include <functional>

#include "exec/executor.hpp"
#include "python/binding.hpp"

namespace pyext::python {

using MaybeEnvironment = std::optional<os::Environment>;
using MaybeFolder = std::optional<std::string>;

/// The context of a job that is issued now. It also sizes the pool.
std::shared_ptr<const exec::Context> capture_context(const MaybeEnvironment& env = {},
                                                     const MaybeFolder& directory = {});

/// Calls `body` without the GIL, letting Python's signal handlers run while it waits.
void wait_for(const std::function<void(exec::Cancel&)>& body);

}  // namespace pyext::python
