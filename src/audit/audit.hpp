#pragma once

#include <optional>
#include <string>

#include "audit/report/report.hpp"
#include "sandbox/sandbox.hpp"

namespace pyext::audit {

struct Subject {
    std::string tree;  ///< The copy of the project, or where an sdist will be unpacked.
    bool is_sdist = false;
    bool is_metadata_only = false;
    bool is_isolated = false;
    os::Environment users_variables{};  ///< Those that the build inherits.
};

/// Runs `command`, which sends messages as it builds, and fills `report` with what came of it.
/// Returns the state for another attempt, if a repair asks for one. Throws if there is no sandbox,
/// and after Ctrl-C.
[[nodiscard]] std::optional<std::string> audit_command(const sandbox::Sandbox& box,
                                                       const sandbox::Command& command,
                                                       const Subject& subject,
                                                       TargetReport& report);

}  // namespace pyext::audit
