#pragma once

#include <optional>
#include <string>

#include "os/text.hpp"

/// Failures that no repair answers, put into plain words.
namespace pyext::repair {

inline constexpr const char* lacks_a_system_package =
    "this build needs something that is not installed";

struct Cause {
    std::string place;  ///< FILE:LINE, as far as it is known.
    std::string reason;
    int newest_python = 0;  ///< The last minor version on which the source builds; 0 if unknown.
    std::string remedy{};   ///< If installing something would help.

    [[nodiscard]] Strings lines(int python) const;
};

struct NamedRemoval {
    std::string use;      ///< Such as "uses PyEval_CallObject".
    std::string release;  ///< The first without it.
};

/// Reads back the line of a `Cause` that is about a removed API; nothing for any other.
[[nodiscard]] std::optional<NamedRemoval> removal_named_in(std::string_view line);

/// Whether a failed compile needs its source changed for this minor version of Python 3. Such a
/// compile is not tried with lenient flags, which would hide the fault until the import.
[[nodiscard]] std::optional<Cause> cause_of_compile(const std::string& source,
                                                    std::string_view errors, int python);

/// For a header, a library or a program that is well known to come from a system package.
[[nodiscard]] std::optional<Cause> missing_system_package(std::string_view errors);

/// For a compiled `module` that uses `symbols`, at least one, which nothing defines.
[[nodiscard]] Cause cause_of_symbols(const std::string& module, const Strings& symbols, int python);

}  // namespace pyext::repair
