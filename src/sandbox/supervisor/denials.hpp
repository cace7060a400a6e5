#pragma once

#include <string>
#include <vector>

#include "sandbox/sandbox.hpp"
#include "sandbox/supervisor/events.hpp"

namespace pyext::sandbox {

/// Whether the system or the interpreter makes this attempt in any build and does without, or it
/// would have failed outside the sandbox as well.
[[nodiscard]] bool is_routine_denial(const Event& denial, const Workspace& workspace);

/// A line for each denial that may have caused a failure, with the flag that would allow it.
[[nodiscard]] Strings explain_denials(const std::vector<Event>& denials, const Sandbox& sandbox);

}  // namespace pyext::sandbox
