#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "exec/job.hpp"
#include "repair/repaired_build.hpp"

namespace pyext::python {

using RunCommands = std::function<std::optional<exec::Failure>(const std::vector<Strings>&)>;

/// Calls `run` on `commands` as the build's repairs have them, and again while a repair mends the
/// failure. Call it with the GIL held.
[[nodiscard]] std::optional<exec::Failure> run_with_repairs(const std::vector<Strings>& commands,
                                                            const RunCommands& run);
void note_cmake_for_repairs();
/// For a child that may start compilers. In a build that has failed, pyext gets to repair those.
void prepare_compiling_child(os::Launch& launch);

/// Ends the attempt that this process has begun.
repair::Verdict conclude_build(bool has_failed);
[[nodiscard]] std::vector<repair::Applied> repairs_in_use();

}  // namespace pyext::python
