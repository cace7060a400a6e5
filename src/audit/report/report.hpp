#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "audit/report/summary.hpp"
#include "audit/rules/findings.hpp"

namespace pyext::audit {

/// Of the JSON report. docs/audit.schema.json describes it; fields are only ever added.
inline constexpr int schema_version = 1;

enum class Verdict : std::uint8_t {
    passed,
    failed,      ///< A finding is at or above `--fail-on`.
    incomplete,  ///< None is, but the build did not get to its end.
    not_audited,
};

/// What an audit found out about one target.
struct TargetReport {
    std::string target;    ///< As the user named it.
    std::string folder{};  ///< Absolute; empty for an sdist.
    std::string sandbox{};
    bool has_started = false;
    /// Why the report is incomplete, or there is none; empty if all is well.
    std::string problem{};
    Strings denials{};
    std::string output{};  ///< The end of what a failed build printed.
    Summary summary{};
    std::vector<Finding> findings{};
    std::size_t known = 0;  ///< Findings left out because the baseline has them.

    [[nodiscard]] std::size_t count(Severity severity) const;
};

struct Report {
    Severity fail_on = Severity::error;
    bool is_metadata_only = false;
    bool has_colours = false;  ///< In the text form.
    std::vector<TargetReport> targets{};

    [[nodiscard]] Verdict verdict_on(const TargetReport& target) const;
    /// 3 if a target was not audited; else 1 if one failed; else 3 if one is incomplete; else 0.
    [[nodiscard]] int exit_status() const;
};

[[nodiscard]] std::string_view name_of(Verdict verdict);

/// Safe for a terminal.
[[nodiscard]] std::string as_text(const Report& report);
/// Both are plain ASCII.
[[nodiscard]] std::string as_json(const Report& report);
[[nodiscard]] std::string as_sarif(const Report& report);

}  // namespace pyext::audit
