#pragma once

#include <optional>
#include <string>

#include "repair/causes.hpp"
#include "repair/diagnostics.hpp"

/// Calls of undeclared functions. C takes each to return an int, which cuts any other value.
namespace pyext::repair {

[[nodiscard]] bool is_undeclared_function(const Diagnostic& diagnostic);

/// The next flag for `argv` that may declare the function of such a `call`; empty unless that is
/// one of the C library.
[[nodiscard]] std::string flag_to_declare(const Diagnostic& call, const Strings& argv);

/// The first of a compile's undeclared functions that is not seen to be harmless. One is harmless
/// if it has a `flag_to_declare`, if the files below `project` say that it returns an int or
/// nothing, or if no call uses its result.
[[nodiscard]] std::optional<Cause> value_cut_by(const Strings& argv, std::string_view errors,
                                                const std::string& project);

}  // namespace pyext::repair
