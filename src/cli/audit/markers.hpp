#pragma once

#include "cli/audit/targets.hpp"
#include "cli/target.hpp"

namespace pyext::cli {

/// It asks `python` about itself when it is first used.
[[nodiscard]] MarkerTest marker_test_for(const TargetPython& python);

}  // namespace pyext::cli
