#pragma once

#include <optional>
#include <string>
#include <vector>

#include "repair/diagnostics.hpp"
#include "repair/table.hpp"

/// What has left the C API of Python, numpy and glibc, and which repair brings it back.
namespace pyext::repair {

struct ApiRemoval {
    std::string use;  ///< Such as "uses PyEval_CallObject".
    /// The first minor version of Python 3 without it; 0 if it was another library's.
    int python = 0;
    std::string library{};       ///< Then the release without it, such as "numpy 2.0".
    std::optional<Id> repair{};  ///< Nothing if it cannot be restored faithfully.

    /// "Python 3.13", or `library`.
    [[nodiscard]] std::string release() const;
    /// `repair`, which must be set, with this for its subject.
    [[nodiscard]] Applied as_repair() const;
};

[[nodiscard]] std::optional<ApiRemoval> removal_of_name(std::string_view name);
/// The removal from Python that a line of C will run into, by the names in it.
[[nodiscard]] std::optional<ApiRemoval> removal_in_line(std::string_view line);
/// The removal, up to this minor version, that explains a compiler's message.
[[nodiscard]] std::optional<ApiRemoval> removal_behind(const Diagnostic& diagnostic, int python);
/// Those behind a compile's errors, and behind its warnings of undeclared functions.
[[nodiscard]] std::vector<ApiRemoval> removals_behind(std::string_view errors, int python);

/// The repair, if `applied` lacks it, that brings back all of a module's missing `symbols`.
[[nodiscard]] std::optional<Applied> repair_for_symbols(const Strings& symbols,
                                                        const std::vector<Applied>& applied);

/// Whether `applied` gives every compile the names that Python has removed.
[[nodiscard]] bool restores_c_api(const std::vector<Applied>& applied);

}  // namespace pyext::repair
