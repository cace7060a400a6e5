#pragma once

#include <string>
#include <string_view>

#include "os/text.hpp"

/// Text that the install command takes apart.
namespace pyext::commands {

/// Respells each `$name` of an install path as `{name}`.
[[nodiscard]] std::string with_braced_variables(std::string_view path);

}  // namespace pyext::commands
