#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Text for a stream that `log::has_colours`.
namespace pyext::colour {

enum class Tone : std::uint8_t { good, note, warning, error };

[[nodiscard]] std::string paint(std::string_view text, Tone tone);

/// Paints the "error:", "warning:" or "hint:" that starts a line or follows its place.
[[nodiscard]] std::string paint_labels(std::string_view message);

}  // namespace pyext::colour
