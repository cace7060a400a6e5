#pragma once

#include "interpreters/target.hpp"
#include "sources/targets.hpp"

namespace pyext::sources {

/// It asks `python` about itself when it is first used.
[[nodiscard]] MarkerTest marker_test_for(const interpreters::TargetPython& python);

}  // namespace pyext::sources
