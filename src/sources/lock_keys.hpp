#pragma once

#include <string>
#include <string_view>

#include "project/config/config_value.hpp"

namespace pyext::sources {

/// What pyext does not understand in `table`, with its line; empty if there is nothing. `shape` is
/// "pylock", "pylock.package", "uv" or "uv.package". A whole lock is checked without its packages.
[[nodiscard]] std::string fault_in_lock(const project::ConfigValue& table, std::string_view shape);

}  // namespace pyext::sources
