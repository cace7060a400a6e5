#pragma once

#include "exec/cache/result_cache.hpp"
#include "exec/driver/driver_job.hpp"

namespace pyext::exec {

/// Does what nvcc would for `job`, by the commands that its dry run lists: the architectures side
/// by side in idle slots, and each from the cache where it can. If the list is not understood, nvcc
/// itself runs.
[[nodiscard]] ProcessResult drive_nvcc(DriverJob& job, const TraceRequest& request, Pool& pool,
                                       ResultCache& results, Cancel& cancel);

}  // namespace pyext::exec
