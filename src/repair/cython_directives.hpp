#pragma once

#include <map>
#include <string>
#include <string_view>

/// The directives with which Cython has made some C. That does not name them, so they are read from
/// their effects on the module's own functions. All arguments are the text of such C.
namespace pyext::repair {

/// The values are spelled as in Python.
using CythonDirectives = std::map<std::string, std::string>;

[[nodiscard]] bool has_true_division(std::string_view code);

/// 2 or 3. Where only a `__future__` import could tell them apart, 3.
[[nodiscard]] int language_level_of(std::string_view code);

/// Those that could explain how `made` differs from `shipped`, which is from the same source.
[[nodiscard]] CythonDirectives suspected_directives(std::string_view shipped,
                                                    std::string_view made);

/// Those of the suspects of `before` that have brought `after` nearer to `shipped`, and nowhere
/// further from it.
[[nodiscard]] CythonDirectives confirmed_directives(std::string_view shipped,
                                                    std::string_view before,
                                                    std::string_view after);

/// For two translations of one source by one Cython: what they would do differently, such as
/// "division". Empty if nothing.
[[nodiscard]] std::string difference_in_meaning(std::string_view one, std::string_view other);

}  // namespace pyext::repair
