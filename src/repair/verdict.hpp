#pragma once

#include <vector>

#include "repair/evidence.hpp"

namespace pyext::repair {

struct Policy {
    bool may_repair = false;
    bool is_last_attempt = false;
    int python = 0;  ///< Its minor version.
};

/// What is to follow an attempt.
struct Verdict {
    std::vector<Applied> next{};     ///< Further repairs, for another attempt.
    std::vector<Applied> offered{};  ///< What would help, if repairs were on.
    Strings notes{};                 ///< To be said now.
    Strings closing{};               ///< To be the last lines of a failure.
    bool is_beyond_repair = false;   ///< Then `closing` says why.
};

/// `applied` are the attempt's repairs, with those that it has used on the way.
[[nodiscard]] Verdict judge(bool has_failed, const std::vector<Evidence>& evidence,
                            const std::vector<Applied>& applied, const Policy& policy);

/// The accelerators for whose sake an attempt has stopped, which could else have made its wheel.
[[nodiscard]] Strings losses_in(const std::vector<Evidence>& evidence);

/// Prints a verdict's `closing`.
void say_closing(const Strings& lines);

}  // namespace pyext::repair
