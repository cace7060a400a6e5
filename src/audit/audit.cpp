#include "audit/audit.hpp"

#include <fmt/core.h>

#include "audit/recording/recorder.hpp"
#include "audit/rules/checks.hpp"
#include "sandbox/supervisor/denials.hpp"

namespace pyext::audit {
namespace {

constexpr std::size_t kept_output_bytes = 8192;
constexpr std::size_t kept_output_lines = 12;

std::string last_lines(const std::string& output) {
    Strings lines = text::splitlines(text::strip(output));
    lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(
                                                 std::min(lines.size(), kept_output_lines)));
    return text::join(lines, "\n");
}

/// The call of setup(), through which the script asks for all that pyext does.
Place fallback_place(const Record& record) {
    for (const Fact& fact : record.all(Kind::setting)) {
        if (fact.origin.is_observed() && !fact.origin.place.file.empty()) {
            return fact.origin.place;
        }
    }
    const Strings entry = record.property("entry");
    return {entry.empty() ? "setup.py" : entry.front(), 1};
}

std::string problem_with(const sandbox::Outcome& outcome, const Record& record,
                         const Subject& subject) {
    if (outcome.exceeded) {
        return *outcome.exceeded;
    }
    if (record.is_full()) {
        return "the build did more than the record can hold";
    }
    if (outcome.status != 0 && record.has(Kind::failure)) {
        const Fact& failure = record.all(Kind::failure).back();
        const Place& place = failure.origin.place;
        const std::string where =
            place.file.empty() ? "" : fmt::format(" at {}:{}", place.file, place.line);
        return fmt::format("the build failed{}: {}", where, abridged(failure.field(0)));
    }
    if (outcome.status != 0) {
        return fmt::format("the build ended with status {}", outcome.status);
    }
    if (!record.has(Kind::finish)) {
        return "the script left early, closed the audit's descriptor or stopped its reading";
    }
    if (record.property(subject.is_metadata_only ? "name" : "wheel").empty()) {
        return subject.is_metadata_only ? "the script did not describe a project"
                                        : "the build made no wheel";
    }
    return {};
}

std::vector<Finding> judge(const Record& record, const Territory& territory, const Subject& subject,
                           bool has_met_noise) {
    Findings findings(fallback_place(record));
    const Case at{record, territory, findings};
    for (const auto apply :
         {judge_network, judge_processes, judge_files, judge_environment, judge_code, judge_legacy,
          judge_imports, judge_flags, judge_placeholders}) {
        apply(at);
    }
    if (!subject.is_sdist) {
        judge_sdist_contents(at);
    }
    if (has_met_noise || record.is_full()) {
        findings.add(
            "code/tampering", {}, "",
            has_met_noise ? "writes to the audit's own descriptor" : "floods the audit's record");
    }
    std::vector<Finding> merged = findings.merged();
    for (Finding& finding : merged) {
        finding.source = abridged(text::strip(record.source_line(finding.place)));
    }
    return merged;
}

}  // namespace

void audit_command(const sandbox::Sandbox& box, const sandbox::Command& command,
                   const Subject& subject, TargetReport& report) {
    Territory territory(box, subject.tree);
    Record record;
    Witness witness(territory, record);
    std::string output;
    const auto keep_end = [&](std::string_view piece) {
        output += piece;
        output.erase(0, output.size() - std::min(output.size(), kept_output_bytes));
    };
    const sandbox::Outcome outcome =
        box.run(command, {.on_output = keep_end, .observer = &witness});

    report.sandbox = sandbox::name_of(outcome.backend);
    report.has_started = record.has(Kind::start);
    output = territory.show_text(last_lines(output));
    if (!report.has_started) {
        report.problem = outcome.exceeded.value_or(text::replace(output, "pyext: error: ", ""));
        return;
    }
    report.problem = territory.show_text(problem_with(outcome, record, subject));
    if (!report.problem.empty()) {
        report.denials = sandbox::explain_denials(outcome.denials, box);
        report.output = output;
    }
    report.summary = summarise(record, territory);
    report.findings = judge(record, territory, subject, witness.has_met_noise());
}

}  // namespace pyext::audit
