#pragma once

#include <vector>

#include "repair/evidence.hpp"

namespace pyext::repair {

struct Diagnosis {
    std::vector<Applied> repairs{};  ///< To try next.
    bool is_certain = true;          ///< Otherwise they rest on a guess, such as a failed import.
    Strings cause{};                 ///< If there are none: why, where that is known.
};

/// Why a build has failed, in spite of the repairs that it has had.
[[nodiscard]] Diagnosis diagnose(const std::vector<Evidence>& evidence,
                                 const std::vector<Applied>& applied, int python);

/// The place and the message of the error that has most likely ended the build.
[[nodiscard]] std::string last_error_of(const std::vector<Evidence>& evidence);

/// The repairs for a build that went on after a module had failed.
[[nodiscard]] std::vector<Applied> repairs_for_modules(const std::vector<Evidence>& evidence,
                                                       const std::vector<Applied>& applied);

}  // namespace pyext::repair
