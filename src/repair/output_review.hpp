#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ipc/record.hpp"
#include "repair/causes.hpp"
#include "repair/table.hpp"

/// Faults of old code in a compile or link that has succeeded. Its output is looked at first, and
/// the compiler is asked only if that gives a reason.
namespace pyext::repair {

/// At most one member is set.
struct Review {
    std::optional<Applied> repair{};  ///< With which to run the command again.
    std::optional<Cause> cause{};     ///< Why its output must not be used.
    std::string errors{};             ///< What a stricter compiler has for it.
};

[[nodiscard]] Review review_output(const Strings& argv, const ipc::Record& attempt,
                                   const std::vector<Applied>& applied);

/// Whether `argv` compiles a source with Python's headers on its path, and so deserves a review.
[[nodiscard]] bool may_include_python(const Strings& argv);

}  // namespace pyext::repair
