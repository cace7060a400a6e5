#include "audit/audit.hpp"

#include <fmt/core.h>

#include <csignal>
#include <limits>

#include "audit/recording/recorder.hpp"
#include "audit/rules/checks.hpp"
#include "audit/words.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "repair/causes.hpp"
#include "repair/compile_repairs.hpp"
#include "repair/diagnostics.hpp"
#include "sandbox/policy/readable_paths.hpp"
#include "sandbox/policy/variables.hpp"
#include "sandbox/supervisor/denials.hpp"

namespace pyext::audit {

struct Subject {
    std::string tree;  ///< The copy of the project, or where an sdist will be unpacked.
    bool is_sdist = false;
    bool is_metadata_only = false;
    bool is_isolated = false;
    os::Environment users_variables{};  ///< Those that the build inherits.
};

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

/// Why a tool has failed, from what it `printed`; empty if it does not say.
std::string complaint_in(const std::string& printed) {
    for (const repair::Diagnostic& each : repair::read_diagnostics(printed)) {
        if (each.is_error) {
            return fmt::format("{}: {}", each.place(), each.message);
        }
    }
    for (const std::string& line : text::splitlines(repair::plain_text(printed))) {
        const bool is_linkers = text::contains(line, "ld: ") && !text::contains(line, "warning");
        if (is_linkers || line.starts_with("CMake Error")) {
            return line;
        }
    }
    return {};
}

/// That a command has failed says less than the command did.
std::string failure_with_cause(const std::string& failure, const std::string& printed) {
    const bool is_tools = text::contains(failure, "failed with exit code") ||
                          text::contains(failure, "non-zero exit status") ||
                          text::contains(failure, "CompileError");
    const std::string complaint = is_tools ? complaint_in(printed) : "";
    return (complaint.empty() ? "" : abridged(complaint) + "\n") + abridged(failure);
}

std::string problem_with(const sandbox::Outcome& outcome, const Recording& recording,
                         const Subject& subject, const std::string& printed) {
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
        return fmt::format("the build failed{}: {}", where,
                           failure_with_cause(failure.field(0), printed));
    }
    if (outcome.status != 0) {
        const Strings said = text::splitlines(text::strip(printed));
        return fmt::format("the build ended with status {}{}", outcome.status,
                           said.empty() ? "" : ", after: " + abridged(said.back()));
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

Strings words_in(const os::Environment& variables) {
    Strings words;
    for (const auto& [name, value] : variables) {
        if (!is_listed(name, "PATH LANG* LC_* TZ TERM PYEXT_*")) {
            extend(words, name.ends_with("PATH") ? text::split(value, ":") : text::split(value));
        }
    }
    std::erase(words, "");
    return words;
}

void quote_source(Finding& finding, const Recording& recording) {
    constexpr int lines_around = 2;
    const Place& place = finding.place;
    finding.source = abridged(text::strip(recording.source_line(place)));
    for (int line = std::max(place.line - lines_around, 1); line - lines_around <= place.line;
         ++line) {
        const std::string code = abridged(text::rstrip(recording.source_line({place.file, line})));
        if (!code.empty() || !finding.context.empty()) {
            finding.context_start = finding.context.empty() ? line : finding.context_start;
            finding.context.push_back(code);
        }
    }
    while (!finding.context.empty() && finding.context.back().empty()) {
        finding.context.pop_back();
    }
}

/// An older compiler warns of what a newer one refuses.
void note_warnings(std::string_view lines, const PathClassifier& paths, Recording& recording) {
    if (!text::contains(lines, "[-W")) {
        return;
    }
    for (const repair::Diagnostic& each : repair::read_diagnostics(lines)) {
        const std::string file = paths.resolve(each.file);
        if (repair::has_become_an_error(each.option()) && paths.zone_of(file) == Zone::project &&
            each.line < std::numeric_limits<int>::max() / 2) {
            const Place place{paths.show_path(file), static_cast<int>(each.line)};
            recording.add(
                {{Kind::repair, {place, Route::child}, {repair::name_of(repair::Id::c_warnings)}}});
        }
    }
}

/// A build's own hints would have the user install a stranger's requirements, unconfined.
void give_remedy(TargetReport& report, const Subject& subject) {
    bool lacks_requirement = text::contains(report.problem, "ModuleNotFoundError") ||
                             text::contains(report.problem, "is not installed");
    for (std::string* const said : {&report.problem, &report.output}) {
        Strings lines = text::split(*said, "\n");
        lacks_requirement |= std::erase_if(lines, [](const std::string& line) {
                                 return text::lstrip(line).starts_with("hint: ") &&
                                        text::contains(line, "pip install");
                             }) != 0;
        *said = text::join(lines, "\n");
    }
    if (lacks_requirement && !subject.is_isolated) {
        report.problem += "\nhint: with --isolated it gets its own build requirements, confined";
    }
}

/// A compiler passes over a folder that it cannot see, so the sandbox has no denial to report.
Strings hidden_paths(const os::Environment& variables, const sandbox::Sandbox& box) {
    Strings lines;
    for (const auto& [name, value] : variables) {
        const Strings words = name == "PYTHONPATH" ? Strings() : words_in({{name, value}});
        for (const std::string& word : words) {
            // As in -I/opt/sdk or --sysroot=/opt/sdk.
            const std::string place = word.substr(std::min(word.find('/'), word.size()));
            const bool is_whole = place == word || word.starts_with('-');
            if (is_whole && os::exists(place) && !sandbox::holds_home(path::real(place)) &&
                !box.policy().access_to(path::real(place))) {
                lines.push_back(fmt::format("reading {}, which {} names (allow with {})",
                                            text::printable(place), name,
                                            text::display_command({"--allow-read", place})));
            }
        }
    }
    return lines;
}

std::vector<Finding> apply_rules(const Recording& recording, const PathClassifier& paths,
                                 const Subject& subject, bool has_met_noise) {
    Findings findings(fallback_place(recording),
                      [&](const std::string& text) { return paths.steady(text); });
    const Strings users_words = words_in(subject.users_variables);
    const CheckContext at{recording, paths, findings, users_words};
    for (const auto apply :
         {check_network, check_processes, check_files, check_environment, check_code, check_legacy,
          check_repairs, check_requirements, check_imports, check_flags, check_placeholders}) {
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
        quote_source(finding, recording);
    }
    return merged;
}

}  // namespace

/// Between `run` and `conclude`.
struct BuildObserver::Seen {
    Seen(const sandbox::Sandbox& sandbox, Subject audited)
        : box(sandbox), subject(std::move(audited)), paths(box, subject.tree) {}

    const sandbox::Sandbox& box;
    Subject subject;
    PathClassifier paths;
    Recording recording{};
    Recorder recorder{paths, recording};
    std::string output{};
    sandbox::Outcome outcome{};
};

BuildObserver::BuildObserver(TargetReport& report) : report_(report) {}
BuildObserver::~BuildObserver() = default;

int BuildObserver::run(const sandbox::Sandbox& box, const sandbox::Command& command,
                       ipc::Record attempt) {
    const bool is_sdist = !attempt.archive.empty();
    seen_ = std::make_unique<Seen>(
        box, Subject{.tree = is_sdist ? attempt.project : box.inside(box.project()),
                     .is_sdist = is_sdist,
                     .is_metadata_only = attempt.goal.words.at(0) == "metadata",
                     .is_isolated = attempt.installed.has_value(),
                     .users_variables = sandbox::inherited_variables(os::current_environment(),
                                                                     box.settings().allow_env)});
    attempt.goal.words.push_back(seen_->subject.tree);
    attempt.copy_prefix.clear();  // The report has its own way to show paths.
    attempt.publish();
    const auto keep_end = [&seen = *seen_](std::string_view piece) {
        std::string& output = seen.output;
        const std::size_t line_start = output.rfind('\n') + 1;
        output += piece;
        const std::string_view news = std::string_view(output).substr(line_start);
        note_warnings(text::rpartition(news, "\n").before, seen.paths, seen.recording);
        output.erase(0, output.size() - std::min(output.size(), kept_output_bytes));
    };
    seen_->outcome = box.run(command, {.on_output = keep_end, .observer = &seen_->recorder});
    // Another attempt would only pass the limit again.
    return seen_->outcome.exceeded ? -SIGKILL : seen_->outcome.status;
}

void BuildObserver::conclude(const std::vector<repair::Applied>& repairs,
                             const repair::Verdict& verdict) {
    const std::unique_ptr<Seen> seen = std::move(seen_);
    auto& [box, subject, paths, recording, recorder, printed, outcome] = *seen;
    for (const auto& list : {repairs, verdict.offered}) {
        for (const repair::Applied& each : list) {
            recording.add({{Kind::repair, {}, {repair::name_of(each.id), each.subject}}});
        }
    }
    for (const std::string& line : verdict.is_beyond_repair ? verdict.closing : Strings()) {
        if (const auto removal = repair::removal_named_in(line)) {
            recording.add({{Kind::beyond_repair, {}, {removal->release, removal->use}}});
        }
    }
    TargetReport report;
    report.sandbox = sandbox::name_of(outcome.backend);
    report.has_started = recording.has(Kind::start);
    const std::string output = paths.show_text(last_lines(printed));
    if (report.has_started) {
        report.problem =
            paths.show_text(problem_with(outcome, recording, subject, paths.show_text(printed)));
        report.summary = summarise(recording, paths);
        report.findings = apply_rules(recording, paths, subject, recorder.has_met_noise());
        report.was_cut_short = outcome.exceeded.has_value();
    } else {
        report.problem = outcome.exceeded.value_or(text::replace(output, "pyext: error: ", ""));
    }
    if (report.has_started && !report.problem.empty()) {
        report.denials = sandbox::explain_denials(outcome.denials, box);
        extend(report.denials, hidden_paths(subject.users_variables, box));
        report.output = output;
        for (const std::string& line : verdict.is_beyond_repair ? verdict.closing : Strings()) {
            report.problem += "\n" + abridged(paths.show_text(line));
        }
        give_remedy(report, subject);
    }
    report.inherit(report_);
    report_ = std::move(report);
}

}  // namespace pyext::audit
