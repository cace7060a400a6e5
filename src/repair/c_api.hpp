#pragma once

#include <optional>
#include <string>

#include "repair/diagnostics.hpp"

/// What has left Python's C API, from the "Removed" and "Porting" lists of its releases.
namespace pyext::repair {

struct ApiRemoval {
    std::string use;  ///< Such as "uses PyEval_CallObject".
    int python = 0;   ///< The first minor version of Python 3 without it.
};

[[nodiscard]] std::optional<ApiRemoval> removal_of_name(std::string_view name);
/// The removal that a line of C will run into, by the names in it.
[[nodiscard]] std::optional<ApiRemoval> removal_in_line(std::string_view line);
/// The removal, up to this minor version, that explains a compiler's message.
[[nodiscard]] std::optional<ApiRemoval> removal_behind(const Diagnostic& diagnostic, int python);

}  // namespace pyext::repair
