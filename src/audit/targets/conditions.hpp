#pragma once

#include <optional>
#include <string>

#include "interpreters/target.hpp"

namespace pyext::audit {

/// A digest of what an audit depends on besides its archive: pyext itself, the Python and its
/// packages, the installed tools, and the settings and variables that reach a build. Nothing if the
/// build may see more than that.
[[nodiscard]] std::optional<std::string> audit_conditions(const interpreters::TargetPython& python,
                                                          const settings::Settings& settings);

}  // namespace pyext::audit
