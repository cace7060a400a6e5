#pragma once

#include "os/descriptor.hpp"

namespace pyext::os {

/// A pipe whose writing end is a terminal as wide as this process's standard error, and which
/// passes bytes unchanged. Reading fails with EIO at its end. A plain pipe where there are no
/// terminals.
[[nodiscard]] Pipe make_terminal_pipe();

}  // namespace pyext::os
