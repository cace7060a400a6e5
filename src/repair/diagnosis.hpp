#pragma once

#include <vector>

#include "repair/clue.hpp"

namespace pyext::repair {

struct Diagnosis {
    std::vector<Applied> repairs{};  ///< To try next.
    bool is_certain = true;          ///< Otherwise they rest on a guess, such as a failed import.
    Strings dead_end{};              ///< If there are none: why, where that is known.
};

/// Why a build of `project` has failed, in spite of the repairs that it has had.
[[nodiscard]] Diagnosis diagnose(const std::vector<Clue>& clues,
                                 const std::vector<Applied>& applied, const std::string& project,
                                 int python);

/// The place and the message of the error that has most likely ended the build.
[[nodiscard]] std::string last_error_of(const std::vector<Clue>& clues);

/// The repairs for a build that went on after a module had failed.
[[nodiscard]] std::vector<Applied> repairs_for_modules(const std::vector<Clue>& clues,
                                                       const std::vector<Applied>& applied);

}  // namespace pyext::repair
