#pragma once

#include <optional>

#include "exec/command/action.hpp"

namespace pyext::exec {

/// How many compiles distcc's hosts take at once, if `--launcher` or `CC` starts with distcc and it
/// has any.
[[nodiscard]] std::optional<unsigned> distcc_slots(const Context& context);

}  // namespace pyext::exec
