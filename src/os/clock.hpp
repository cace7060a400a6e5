#pragma once

#include <chrono>
#include <cstdint>

namespace pyext::os {

/// Seconds on a clock that all processes share and that never jumps.
[[nodiscard]] inline double monotonic_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

/// The time of day, never behind that of a file's last change; see `file_clock_ns`.
[[nodiscard]] inline std::int64_t exact_clock_ns() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace pyext::os
