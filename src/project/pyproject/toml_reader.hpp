#pragma once

#include <cstddef>
#include <string_view>

#include "project/config/config_value.hpp"

namespace pyext::project {

/// How deep tables and arrays may lie in one another.
inline constexpr std::size_t max_toml_nesting = 64;

/// The document's root table. Throws an `Error` that names `file` and the line.
[[nodiscard]] ConfigValue parse_toml(std::string_view source, std::string_view file);

}  // namespace pyext::project
