#pragma once

#include "exec/command/action.hpp"

namespace pyext::exec {

/// Runs a compiler's command that the executor does not take, such as `cc -c a.c b.c`, and
/// adds the files that it has read to the context's journal. Gives its exit status.
[[nodiscard]] int run_watched(const Strings& argv, const Context& context);

}  // namespace pyext::exec
