#pragma once

#include <optional>
#include <string>
#include <string_view>

/// What build_scripts does to each script.
namespace pyext::commands {

/// What follows the interpreter in a `#!` line that names Python; nothing for any other line.
[[nodiscard]] std::optional<std::string_view> python_shebang_arguments(std::string_view line);

/// If `source` starts with such a line, writes it to `target` with `interpreter` in that line and
/// with LF line ends, and returns true. Any other script is for the caller to copy as it is.
[[nodiscard]] bool write_adjusted_script(const std::string& source, const std::string& target,
                                         const std::string& interpreter);

/// Lets everyone read and run the file.
void make_executable(const std::string& file);

}  // namespace pyext::commands
