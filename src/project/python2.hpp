#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Recognises why a script fails when it was written for Python 2. Each function returns a phrase
/// such as "a print statement", or nothing.
namespace pyext::project {

/// The Python 2 construct in a line that Python 3 refused to compile.
[[nodiscard]] std::optional<std::string> python2_syntax(std::string_view line);

/// For a built-in, module or method that turned out to be missing, if Python 2 had it.
[[nodiscard]] std::optional<std::string> python2_name(std::string_view name);

}  // namespace pyext::project
