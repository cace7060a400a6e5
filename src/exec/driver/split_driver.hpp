#pragma once

#include "exec/driver/driver_job.hpp"

namespace pyext::exec {

/// Whether a command that may be split has enough work for that: a long source, or an object whose
/// optimisation has been left to the link. `snapshot` knows where a guess's inputs are.
[[nodiscard]] bool is_worth_splitting(const ParsedCommand& command, const InputSnapshot& snapshot);

/// Makes the job's output through GCC's partitions, which run in idle slots. Where that fails or is
/// unsafe, the source is compiled in the plain way.
[[nodiscard]] ProcessResult drive_split(DriverJob& job, const TraceRequest& request, Pool& pool,
                                        Cancel& cancel);

}  // namespace pyext::exec
