#pragma once

#include <functional>

namespace pyext::os {

/// Calls `handler` with the status when this process, and not a fork of it, calls `exit`. By then
/// Python has ended.
void on_exit_status(std::function<void(int)> handler);

}  // namespace pyext::os
