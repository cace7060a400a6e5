#pragma once

#include <optional>
#include <string>
#include <string_view>

/// What to install when a build helper or tool is missing. Each gives an imperative clause, or
/// nothing for a name that is not known: a guessed package name could be anybody's.
namespace pyext::os {

/// For an import that failed. `python` is the interpreter that needs the package.
[[nodiscard]] std::optional<std::string> remedy_for_module(std::string_view module,
                                                           const std::string& python);
/// For a keyword of setup() that only a plug-in defines.
[[nodiscard]] std::optional<std::string> remedy_for_keyword(std::string_view keyword,
                                                            const std::string& python);
/// For a program, by name or path, that could not be started.
[[nodiscard]] std::optional<std::string> remedy_for_program(std::string_view program);

}  // namespace pyext::os
