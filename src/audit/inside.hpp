#pragma once

#include "interpreters/target.hpp"
#include "ipc/record.hpp"

namespace pyext::audit {

/// The part of an attempt that runs inside the sandbox: it unpacks an sdist, has a Python read and
/// build the project, and looks into the wheel. Gives the exit status.
[[nodiscard]] int perform(ipc::Record attempt, const interpreters::TargetPython& python,
                          const settings::Settings& settings);

}  // namespace pyext::audit
