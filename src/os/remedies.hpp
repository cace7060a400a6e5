#pragma once

#include <optional>
#include <string>
#include <string_view>

/// What to install when a build helper or tool is missing. Each gives an imperative clause, or
/// nothing for a name that is not known: a guessed package name could be anybody's.
namespace pyext::os {

/// The interpreter that lacks a package.
struct NeedyPython {
    std::string executable;
    /// It sees only what the project declares, so that installing anything would not help.
    bool is_isolated = false;
    std::string unused_environment{};  ///< One that the user has activated, if it is another.
};

/// For an import that failed.
[[nodiscard]] std::optional<std::string> remedy_for_module(std::string_view module,
                                                           const NeedyPython& python);
/// For a keyword of setup() that only a plug-in defines.
[[nodiscard]] std::optional<std::string> remedy_for_keyword(std::string_view keyword,
                                                            const NeedyPython& python);
/// For a program, by name or path, that could not be started.
[[nodiscard]] std::optional<std::string> remedy_for_program(std::string_view program);

}  // namespace pyext::os
