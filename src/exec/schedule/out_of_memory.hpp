#pragma once

#include <functional>
#include <string>

#include "exec/command/child.hpp"
#include "exec/schedule/pool.hpp"

namespace pyext::exec {

/// Whether SIGKILL, which is how the kernel frees memory, ended the command or a part of it.
[[nodiscard]] bool was_killed(const ProcessResult& ended);
/// Whether it was killed, or failed and said that it is out of memory.
[[nodiscard]] bool lacked_memory(const ProcessResult& ended);

/// Calls `attempt`, which runs `label` in `slot`. If that lacks memory while other jobs run, halves
/// the pool and calls it once more, alone.
[[nodiscard]] ProcessResult retry_if_out_of_memory(Pool& pool, Pool::Slot& slot,
                                                   const std::string& label, Cancel& cancel,
                                                   const std::function<ProcessResult()>& attempt);

}  // namespace pyext::exec
