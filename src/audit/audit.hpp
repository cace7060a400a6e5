#pragma once

#include <string>

#include "audit/report/report.hpp"
#include "sandbox/sandbox.hpp"

namespace pyext::audit {

struct Subject {
    std::string tree;  ///< The copy of the project, or where an sdist will be unpacked.
    bool is_sdist = false;
    bool is_metadata_only = false;
};

/// Runs `command`, which sends messages as it builds, and fills `report` with what came of it.
/// Throws if there is no sandbox, and after Ctrl-C.
void audit_command(const sandbox::Sandbox& box, const sandbox::Command& command,
                   const Subject& subject, TargetReport& report);

}  // namespace pyext::audit
