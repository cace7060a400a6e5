#pragma once

#include <vector>

#include "cli/audit/auditor.hpp"

namespace pyext::cli {

/// Audits the targets side by side, each in a process of its own, with a progress line. The
/// reports are in their order. Throws `ErrorKind::interrupted` once all have stopped.
[[nodiscard]] std::vector<audit::TargetReport> audit_all(Auditor auditor,
                                                         const AuditTargets& targets);

}  // namespace pyext::cli
