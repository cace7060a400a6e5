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
Place fallback_place(const Recording& recording) {
    for (const Fact& fact : recording.all(Kind::setting)) {
        if (fact.origin.is_observed() && !fact.origin.place.file.empty()) {
            return fact.origin.place;
        }
    }
    const Strings entry = recording.property("entry");
    return {entry.empty() ? "setup.py" : entry.front(), 1};
}

std::string problem_with(const sandbox::Outcome& outcome, const Recording& recording,
                         const Subject& subject) {
    if (outcome.exceeded) {
        return *outcome.exceeded;
    }
    if (recording.is_full()) {
        return "the build did more than the record can hold";
    }
    if (outcome.status != 0 && recording.has(Kind::failure)) {
        const Fact& failure = recording.all(Kind::failure).back();
        const Place& place = failure.origin.place;
        const std::string where =
            place.file.empty() ? "" : fmt::format(" at {}:{}", place.file, place.line);
        return fmt::format("the build failed{}: {}", where, abridged(failure.field(0)));
    }
    if (outcome.status != 0) {
        return fmt::format("the build ended with status {}", outcome.status);
    }
    if (!recording.has(Kind::finish)) {
        return "the script left early, closed the audit's descriptor or stopped its reading";
    }
    if (recording.property(subject.is_metadata_only ? "name" : "wheel").empty()) {
        return subject.is_metadata_only ? "the script did not describe a project"
                                        : "the build made no wheel";
    }
    return {};
}

std::vector<Finding> apply_rules(const Recording& recording, const PathClassifier& paths,
                                 const Subject& subject, bool has_met_noise) {
    Findings findings(fallback_place(recording));
    const CheckContext at{recording, paths, findings};
    for (const auto apply :
         {check_network, check_processes, check_files, check_environment, check_code, check_legacy,
          check_imports, check_flags, check_placeholders}) {
        apply(at);
    }
    if (!subject.is_sdist) {
        check_sdist_contents(at);
    }
    if (has_met_noise || recording.is_full()) {
        findings.add(
            "code/tampering", {}, "",
            has_met_noise ? "writes to the audit's own descriptor" : "floods the audit's record");
    }
    std::vector<Finding> merged = findings.merged();
    for (Finding& finding : merged) {
        finding.source = abridged(text::strip(recording.source_line(finding.place)));
    }
    return merged;
}

}  // namespace

void audit_command(const sandbox::Sandbox& box, const sandbox::Command& command,
                   const Subject& subject, TargetReport& report) {
    PathClassifier paths(box, subject.tree);
    Recording recording;
    Recorder recorder(paths, recording);
    std::string output;
    const auto keep_end = [&](std::string_view piece) {
        output += piece;
        output.erase(0, output.size() - std::min(output.size(), kept_output_bytes));
    };
    const sandbox::Outcome outcome =
        box.run(command, {.on_output = keep_end, .observer = &recorder});

    report.sandbox = sandbox::name_of(outcome.backend);
    report.has_started = recording.has(Kind::start);
    output = paths.show_text(last_lines(output));
    if (!report.has_started) {
        report.problem = outcome.exceeded.value_or(text::replace(output, "pyext: error: ", ""));
        return;
    }
    report.problem = paths.show_text(problem_with(outcome, recording, subject));
    if (!report.problem.empty()) {
        report.denials = sandbox::explain_denials(outcome.denials, box);
        report.output = output;
    }
    report.summary = summarise(recording, paths);
    report.findings = apply_rules(recording, paths, subject, recorder.has_met_noise());
}

}  // namespace pyext::audit
