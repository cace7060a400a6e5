#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "os/text.hpp"

/// Formats from before PEP 440 and PEP 508. Bad text throws `ErrorKind::value`.
namespace pyext::standards {

/// A PEP 314 value of `requires`, `provides` or `obsoletes`: "a.b (>1.0)" gives "a.b" and ">1.0".
/// `example` is the form that the message shows.
[[nodiscard]] std::pair<std::string, std::optional<std::string>> split_predicate(
    std::string_view written, std::string_view example);

/// " <= 1.0" gives "<=" and "1.0".
[[nodiscard]] std::pair<std::string, std::string> split_comparison(std::string_view written);

/// A `[header]` of an egg's text file and the lines below it, without comments and blank lines.
using Section = std::pair<std::optional<std::string>, Strings>;

/// Lines before the first header make a section without a name, as does an empty text.
[[nodiscard]] std::vector<Section> split_sections(std::string_view source);

}  // namespace pyext::standards
