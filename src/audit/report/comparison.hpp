#pragma once

#include <vector>

#include "audit/report/report.hpp"

namespace pyext::audit {

/// Leaves each target of `report` with only the findings that its predecessor among `earlier`
/// lacks, and lists what else has changed. Two single targets are compared whatever their names.
/// Of several, those that are as before move to `Report::unchanged`.
void compare_with(const std::vector<TargetReport>& earlier, Report& report);

}  // namespace pyext::audit
