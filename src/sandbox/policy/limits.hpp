#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "settings/settings.hpp"

namespace pyext::sandbox {

/// Nine tenths of the machine's memory.
[[nodiscard]] std::uint64_t default_memory_limit();

/// Bounds on a build, all its processes taken together.
struct Limits {
    std::chrono::seconds time = std::chrono::hours(6);
    std::uint64_t memory = default_memory_limit();
    std::uint64_t processes = 4096;
    /// Bytes written to disk, and separately bytes printed.
    std::uint64_t output = std::uint64_t{32} << 30U;
};

/// The defaults, changed by the `max-*` settings.
[[nodiscard]] Limits limits_from_settings(const settings::Settings& settings);

/// Has the kernel hold this process and its children near `limits`, however late the watchdog is.
void apply_resource_limits(const Limits& limits);

[[nodiscard]] std::string display_size(std::uint64_t bytes);

}  // namespace pyext::sandbox
