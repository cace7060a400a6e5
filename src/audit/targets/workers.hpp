#pragma once

#include <vector>

#include "audit/targets/auditor.hpp"

namespace pyext::audit {

/// Audits the targets side by side, each in a process of its own, with a progress line. The
/// reports are in their order. Throws `ErrorKind::interrupted` once all have stopped.
[[nodiscard]] std::vector<TargetReport> audit_all(Auditor auditor, const sources::Targets& targets);

}  // namespace pyext::audit
