#pragma once

#include <vector>

#include "exec/nested/outer_run.hpp"

namespace pyext::driver {

/// The lines that end `pyext run`: one for each package, in the order of their first mention, with
/// its notes below it. They are safe for a terminal.
[[nodiscard]] Strings account_lines(const std::vector<exec::AccountEntry>& entries);

}  // namespace pyext::driver
