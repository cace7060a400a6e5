#pragma once

#include "audit/report/report.hpp"

namespace pyext::audit {

/// The rules that `--only` and `--ignore` leave.
class Selection {
public:
    /// Each value names families and rules, separated by commas. Throws `ErrorKind::usage`.
    Selection(const Strings& only, const Strings& ignored);

    void apply(TargetReport& target) const;

private:
    Strings only_;
    Strings ignored_;
};

}  // namespace pyext::audit
