#include "audit/report/report.hpp"

#include <algorithm>
#include <array>

namespace pyext::audit {

std::size_t TargetReport::count(Severity severity) const {
    return static_cast<std::size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

Verdict Report::verdict_on(const TargetReport& target) const {
    if (!target.has_started) {
        return Verdict::not_audited;
    }
    if (std::ranges::any_of(target.findings,
                            [this](const Finding& found) { return found.severity >= fail_on; })) {
        return Verdict::failed;
    }
    return target.problem.empty() ? Verdict::passed : Verdict::incomplete;
}

int Report::exit_status() const {
    const auto has = [this](Verdict verdict) {
        return std::ranges::any_of(
            targets, [&](const TargetReport& target) { return verdict_on(target) == verdict; });
    };
    if (has(Verdict::failed) && !has(Verdict::not_audited)) {
        return 1;
    }
    return has(Verdict::not_audited) || has(Verdict::incomplete) ? 3 : 0;
}

std::string_view name_of(Verdict verdict) {
    constexpr auto names =
        std::to_array<std::string_view>({"passed", "failed", "incomplete", "not audited"});
    return names.at(static_cast<std::size_t>(verdict));
}

}  // namespace pyext::audit
