#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "repair/causes.hpp"

namespace pyext::repair {

/// From this minor version on the interpreter borrows references, so a count of 1 no longer means
/// that nobody else has an object.
inline constexpr int first_python_that_borrows = 14;

/// The first function of `project` that takes such a count of one of its parameters for that, and
/// could so overwrite its caller's object. `code` is preprocessed, with line markers.
[[nodiscard]] std::optional<Cause> trusted_reference_count(std::string_view code,
                                                           const std::string& project);

}  // namespace pyext::repair
