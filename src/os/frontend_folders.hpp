#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pyext::os {

/// The folder at or above `path` that a front end has made for one build, under a random name: an
/// isolated environment or an unpacked sdist.
[[nodiscard]] std::optional<std::string> frontend_folder_of(std::string_view path);

}  // namespace pyext::os
