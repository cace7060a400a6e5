#pragma once

#include "port/report/report.hpp"
#include "port/search/trials.hpp"

namespace pyext::port {

/// Completes `report` with where the search has ended: the changes with their reasons, and the new
/// file, which is meant for the path `output`.
void describe_changes(Search& search, const Input& input, const std::string& output,
                      Report& report);

}  // namespace pyext::port
