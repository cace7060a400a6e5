#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "exec/executor.hpp"
#include "repair/evidence.hpp"

namespace pyext::python {

using RunCommands = std::function<std::optional<exec::Failure>(const std::vector<Strings>&)>;

/// Calls `run` on `commands` as the attempt's repairs have them, and again while a repair answers
/// the failure. Call it with the GIL held.
[[nodiscard]] std::optional<exec::Failure> run_with_repairs(const std::vector<Strings>& commands,
                                                            const RunCommands& run);

void note_evidence(const repair::Evidence& evidence);

}  // namespace pyext::python
