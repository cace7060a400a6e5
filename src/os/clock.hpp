#pragma once

#include <chrono>

namespace pyext::os {

/// Seconds on a clock that all processes share and that never jumps.
[[nodiscard]] inline double monotonic_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

}  // namespace pyext::os
