#pragma once

#include <string>
#include <string_view>

/// What the words of a requirements file mean.
namespace pyext::sources {

/// Fills in each `${NAME}`. A variable that is not set stays as it is written.
[[nodiscard]] std::string with_variables(std::string_view line);

/// `named` as the list at `list` means it. Either may be a URL.
[[nodiscard]] std::string list_beside(const std::string& list, const std::string& named);

}  // namespace pyext::sources
