#pragma once

#include <cstddef>
#include <string_view>

#include "os/text.hpp"
#include "project/options/option_parser.hpp"

namespace pyext::project {

/// Lines of at most `width` characters, broken at spaces and around dashes, and inside a word only
/// if it is longer than a line. Text that fits is returned as it is.
[[nodiscard]] Strings wrap_text(std::string_view text, std::size_t width);

/// The rows in two columns, names and wrapped help, for an 80-column terminal.
[[nodiscard]] Strings describe_options(const OptionRows& rows);

}  // namespace pyext::project
