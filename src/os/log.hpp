#pragma once

#include <cstdint>
#include <string_view>

/// Everything that pyext itself says goes to descriptor 2, a whole message at a time, from any
/// thread. A closed or full descriptor never fails a build.
namespace pyext::log {

/// distutils' levels. Lines about single files are `debug`, shown by `setup.py -v`.
enum class Level : std::uint8_t { debug, info, warning, error };

void set_threshold(Level level);
[[nodiscard]] bool is_shown(Level level);

/// Prints `line` and a line break, if `level` is shown. Pass users' text through `text::printable`.
void write(Level level, std::string_view line);
inline void debug(std::string_view line) { write(Level::debug, line); }
inline void info(std::string_view line) { write(Level::info, line); }
/// Prefixed with "warning: ".
void warning(std::string_view line);
/// Prints a child's output as it is, whatever the threshold.
void relay(std::string_view output);

/// From now on `prefix`, which leads to a private copy, is left out of all that is printed.
void hide_prefix(std::string_view prefix);

/// Whether descriptor 2 is, at this moment, a terminal that can redraw a line.
[[nodiscard]] bool is_terminal();
/// Whether `descriptor` is a terminal that shows colours, and `NO_COLOR` does not forbid them.
[[nodiscard]] bool has_colours(int descriptor);
/// Shows one line that later output scrolls above; an empty one clears it. For terminals only.
void set_status(std::string_view line);

}  // namespace pyext::log
