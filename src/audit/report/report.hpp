#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "audit/report/summary.hpp"
#include "audit/rules/findings.hpp"

namespace pyext::audit {

/// Of the JSON report. docs/audit.schema.json describes it; fields are only ever added.
inline constexpr int schema_version = 1;

/// From the best to the worst.
enum class Verdict : std::uint8_t {
    no_sdist,  ///< The release has only wheels, so there is no build.
    passed,
    incomplete,  ///< No finding fails it, but the build did not get to its end.
    not_audited,
    failed,  ///< A finding is at or above `--fail-on`.
};

/// What an installer would take for the audited Python.
enum class InstalledFrom : std::uint8_t {
    unknown,
    nothing,  ///< There is no sdist, and no wheel fits.
    wheel,
    source,  ///< So the build does run.
};

/// What a package is compared with if it is new.
inline constexpr const char* no_predecessor = "nothing";

/// Something that only one of two compared releases has.
struct Change {
    std::string topic;
    bool is_added = false;
    std::string text;
};

/// What an audit found out about one target.
struct TargetReport {
    std::string target;  ///< As the user named it.
    /// Canonical. It is the name that the user or the index gave, if any, and not the script's.
    std::string package{};
    std::string sha256{};  ///< Of an sdist.
    std::string folder{};  ///< Absolute; empty for an sdist.
    Place named_at{};      ///< The user's file that stands for an sdist: a list, or the archive.
    std::string sandbox{};
    bool has_sdist = true;
    bool has_started = false;
    bool was_cut_short = false;  ///< By a limit or an installer, so it may go otherwise next time.
    /// Why the report is incomplete, or there is none; empty if all is well.
    std::string problem{};
    Strings denials{};
    std::string output{};  ///< The end of what a failed build printed.
    Summary summary{};
    std::vector<Finding> findings{};
    std::size_t known = 0;  ///< Findings left out because the baseline has them.
    std::string compared_with{};
    std::vector<Change> changes{};
    std::string version{};  ///< Of the release that was chosen in an index.
    InstalledFrom installed_from = InstalledFrom::unknown;
    Strings index_options{};  ///< Of its list; only a comparison shows them.

    [[nodiscard]] std::size_t count(Severity severity) const;
    /// Empty if the build did not say.
    [[nodiscard]] std::string metadata(const std::string& field) const;
    /// The earliest release of each tool with which the build stops, and whether that is repaired.
    [[nodiscard]] Strings limits() const;
    /// The rules of its errors and warnings about security, or of the others; the worst first.
    [[nodiscard]] Strings alarms(bool about_security) const;
    /// The `problem` in one short line.
    [[nodiscard]] std::string cause() const;
    /// Keeps what an `earlier` attempt at the same build was seen to do, if that is a risk.
    void inherit(const TargetReport& earlier);
};

struct Report {
    Severity fail_on = Severity::error;
    bool is_metadata_only = false;
    bool has_colours = false;  ///< In the text form,
    bool is_brief = false;     ///< which can leave out summaries and notes.
    std::vector<TargetReport> targets{};
    Strings dropped{};     ///< In a comparison, the old targets that have no successor,
    Strings unchanged{};   ///< and those that are left out because they are as before.
    std::string python{};  ///< The version for which the targets were built.
    Strings inputs{};      ///< As the user named them.
    std::string date{};

    [[nodiscard]] Verdict verdict_on(const TargetReport& target) const;
    /// 3 if a target was not audited; else 1 if one failed; else 3 if one is incomplete; else 0.
    [[nodiscard]] int exit_status() const;
    [[nodiscard]] std::vector<const TargetReport*> worst_first() const;
    /// Such as "3 packages: 1 failed, 2 passed".
    [[nodiscard]] std::string totals() const;
    /// Such as "On Python 3.12: 1 would be built"; empty if none is known.
    [[nodiscard]] std::string install_totals() const;
};

[[nodiscard]] std::string_view name_of(Verdict verdict);
/// Empty for `unknown`.
[[nodiscard]] std::string_view name_of(InstalledFrom origin);
/// Such as "1 error" or "2 notes".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// Safe for a terminal.
[[nodiscard]] std::string as_text(const Report& report);
/// Both are plain ASCII.
[[nodiscard]] std::string as_json(const Report& report);
[[nodiscard]] std::string as_sarif(const Report& report);
[[nodiscard]] std::string as_html(const Report& report);

/// A JSON report of one target, with the lines around each finding.
[[nodiscard]] std::string as_stored(const TargetReport& target);
/// From either kind of JSON, of this or an earlier release. Throws `ErrorKind::value` with
/// `file`, the line and the cause.
[[nodiscard]] std::vector<TargetReport> read_json_report(std::string_view json,
                                                         std::string_view file = "report");

}  // namespace pyext::audit
