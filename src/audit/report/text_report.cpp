#include <fmt/core.h>

#include <algorithm>

#include "audit/report/report.hpp"
#include "os/colour.hpp"

namespace pyext::audit {
namespace {

std::string painted(const Report& report, std::string_view word, colour::Tone tone) {
    return report.has_colours ? colour::paint(word, tone) : std::string(word);
}

colour::Tone tone_of(Verdict verdict) {
    if (verdict <= Verdict::passed) {
        return colour::Tone::good;
    }
    return verdict == Verdict::incomplete ? colour::Tone::warning : colour::Tone::error;
}

/// Red is kept for security.
colour::Tone tone_of(const Finding& finding) {
    if (finding.severity == Severity::note) {
        return colour::Tone::note;
    }
    return finding.rule->is_about_security() ? colour::Tone::error : colour::Tone::warning;
}

/// `start` is written as it is, so any of the project's text in it must be `printable`.
void add_line(std::string& out, std::string_view start, std::string_view text) {
    out.append(start).append(text::printable(text)).append("\n");
}

void add_row(std::string& out, std::string_view label, const Strings& items,
             std::string_view separator = ", ") {
    constexpr std::size_t longest_row = 600;
    if (!items.empty()) {
        add_line(out, fmt::format("  {:<16}", label),
                 abridged(text::join(items, separator), longest_row));
    }
}

std::string verdict_word(const Report& report, const TargetReport& target) {
    const Verdict verdict = report.verdict_on(target);
    const bool is_upkeep = verdict == Verdict::failed && target.alarms(true).empty();
    return painted(report, text::upper(name_of(verdict)),
                   is_upkeep ? colour::Tone::warning : tone_of(verdict));
}

/// The last column of the table.
std::string remarks_on(const Report& report, const TargetReport& target) {
    Strings parts;
    if (const Strings risks = target.alarms(true); !risks.empty()) {
        parts.push_back(
            painted(report, "SECURITY: " + text::join(risks, ", "), colour::Tone::error));
    }
    parts.push_back(text::printable(target.cause()));
    if (const Strings upkeep = target.alarms(false); !upkeep.empty()) {
        parts.push_back("upkeep: " + text::join(upkeep, ", "));
    }
    if (const Strings limits = target.limits(); !limits.empty()) {
        parts.push_back("stops with " + text::printable(text::join(limits, ", ")));
    }
    if (target.compared_with == no_predecessor) {
        parts.emplace_back("new");
    } else if (!target.compared_with.empty() && target.compared_with != target.target) {
        parts.push_back("was " + text::printable(target.compared_with));
    }
    if (std::ranges::count(target.changes, "sdist", &Change::topic) != 0) {
        parts.push_back(painted(report, "NO LONGER HAS AN SDIST", colour::Tone::warning));
    }
    if (std::ranges::count(target.changes, "index", &Change::topic) != 0) {
        parts.push_back(painted(report, "INDEX OPTIONS CHANGED", colour::Tone::warning));
    }
    parts.push_back(target.changes.empty() ? "" : counted(target.changes.size(), "change"));
    std::erase(parts, "");
    return text::join(parts, "; ");
}

void add_overview(std::string& out, const Report& report) {
    constexpr std::size_t widest_name = 40;
    constexpr std::size_t verdict_width = 11;
    std::size_t width = std::string_view("Package").size();
    Strings names = report.dropped;
    std::ranges::transform(report.targets, std::back_inserter(names), &TargetReport::target);
    for (const std::string& name : names) {
        width = std::max(width, std::min(text::printable(name).size(), widest_name));
    }
    if (!names.empty()) {
        out += fmt::format("{:<{}}  {:<{}}  From     Findings\n", "Package", width, "Verdict",
                           verdict_width);
    }
    for (const TargetReport* const target : report.worst_first()) {
        const std::string gap(verdict_width - name_of(report.verdict_on(*target)).size(), ' ');
        out +=
            text::rstrip(fmt::format("{:<{}}  {}{}  {:<7}  {}", text::printable(target->target),
                                     width, verdict_word(report, *target), gap,
                                     name_of(target->installed_from), remarks_on(report, *target)));
        out += "\n";
    }
    for (const std::string& name : report.dropped) {
        out += fmt::format("{:<{}}  DROPPED\n", text::printable(name), width);
    }
    out += report.totals() + "\n";
    if (const std::string installs = report.install_totals(); !installs.empty()) {
        out += installs + "\n";
    }
}

void add_verdict(std::string& out, const Report& report, const TargetReport& target) {
    std::string line =
        fmt::format("{}: {}", text::printable(target.target), verdict_word(report, target));
    if (target.has_started) {
        line += fmt::format(" ({}, {}, {}", counted(target.count(Severity::error), "error"),
                            counted(target.count(Severity::warning), "warning"),
                            counted(target.count(Severity::note), "note"));
        line += target.known == 0
                    ? ")"
                    : fmt::format("; {} more {})", target.known,
                                  target.compared_with.empty() ? "in the baseline" : "as before");
    }
    out += line + "\n";
    std::string_view start = target.has_started ? "  The report is incomplete: " : "  ";
    for (const std::string& piece : text::splitlines(target.problem)) {
        add_line(out, std::exchange(start, "    "), piece);
    }
    for (const std::string& denial : target.denials) {
        add_line(out, "  The sandbox denied ", denial);
    }
    for (const std::string& piece : text::splitlines(target.output)) {
        add_line(out, "    > ", abridged(piece));
    }
}

void add_extension(std::string& out, const Extension& extension) {
    add_row(out, "extension", {extension.name()});
    add_row(out, "  sources", extension["sources"], " ");
    Strings flags;
    for (const auto& [attribute, prefix] :
         {std::pair("define_macros", "-D"), std::pair("undef_macros", "-U"),
          std::pair("include_dirs", "-I"), std::pair("extra_compile_args", ""),
          std::pair("library_dirs", "-L"), std::pair("runtime_library_dirs", "-Wl,-rpath,"),
          std::pair("libraries", "-l"), std::pair("extra_link_args", "")}) {
        for (const std::string& value : extension[attribute]) {
            flags.push_back(prefix + value);
        }
    }
    add_row(out, "  flags", flags, " ");
}

void add_summary(std::string& out, const Report& report, const TargetReport& target) {
    Summary summary = target.summary;
    out += "\n";
    for (const char* const field : {"name", "version", "description", "license", "backend"}) {
        if (const auto found = summary.metadata.find(field); found != summary.metadata.end()) {
            add_row(out, field, {abridged(found->second)});
        }
    }
    for (const auto& [kind, label] :
         {std::pair("build", "build requires"), std::pair("setup", "setup requires"),
          std::pair("imported", "script imports"), std::pair("install", "requires")}) {
        add_row(out, label, summary.requirements[kind]);
    }
    for (const Extension& extension : summary.extensions) {
        add_extension(out, extension);
    }
    Strings commands;
    for (const auto& [command, owner] : summary.commands) {
        commands.push_back(fmt::format("{} ({})", command, owner));
    }
    add_row(out, "overrides", commands);
    add_row(out, "entry points", summary.entry_points);
    add_row(out, "tools run", summary.tools);
    add_row(out, "variables", summary.variables);
    add_row(out, "stops with", target.limits());
    if (target.installed_from == InstalledFrom::wheel) {
        add_row(out, "installed from",
                {"a wheel, so this build does not run on Python " + report.python});
    }
    add_row(out, "sha256", text::split(target.sha256));
    add_row(out, "sandbox", {target.sandbox + (report.is_metadata_only ? ", metadata only" : "")});
}

void add_changes(std::string& out, const TargetReport& target) {
    const char* const same =
        target.findings.empty() ? "  No change seen since " : "  Only the findings are new since ";
    if (target.compared_with != no_predecessor) {
        add_line(out, target.changes.empty() ? same : "  Since ", target.compared_with);
    }
    for (const Change& change : target.changes) {
        add_line(out, fmt::format("  {} {:<16}", change.is_added ? '+' : '-', change.topic),
                 abridged(change.text));
    }
}

void add_findings(std::string& out, const Report& report, const std::vector<Finding>& findings) {
    for (auto finding = findings.begin(); finding != findings.end(); ++finding) {
        if (finding == findings.begin() || finding[-1].rule->family() != finding->rule->family()) {
            out += report.is_brief ? "" : fmt::format("\n{}\n", finding->rule->family());
        }
        const Place& place = finding->place;
        const bool is_risk =
            finding->rule->is_about_security() && finding->severity != Severity::note;
        const std::string severity = painted(
            report, fmt::format("{}{}", is_risk ? "security " : "", name_of(finding->severity)),
            tone_of(*finding));
        add_line(out,
                 fmt::format("  {}:{}: {}: ", text::printable(place.file), place.line, severity),
                 fmt::format("{} [{}{}]", finding->message, finding->rule->name,
                             finding->is_observed ? "" : ", found by reading"));
        if (!finding->source.empty()) {
            add_line(out, fmt::format("  {:>6} | ", place.line), finding->source);
        }
    }
}

}  // namespace

std::string as_text(const Report& report) {
    std::string out;
    if (report.targets.size() != 1 || !report.dropped.empty() || !report.unchanged.empty()) {
        add_overview(out, report);
    }
    for (const TargetReport* const target : report.worst_first()) {
        std::vector<Finding> findings = target->findings;
        std::erase_if(findings, [&](const Finding& finding) {
            const bool is_minor = finding.severity == Severity::note ||
                                  (finding.severity == Severity::warning &&
                                   !finding.rule->is_about_security() && finding.since.empty());
            return is_minor && report.is_brief && finding.severity < report.fail_on;
        });
        if (report.is_brief && findings.empty() && target->problem.empty() &&
            target->changes.empty()) {
            continue;
        }
        out += out.empty() ? "" : "\n";
        add_verdict(out, report, *target);
        const bool has_predecessor =
            !target->compared_with.empty() && target->compared_with != no_predecessor;
        if (!target->changes.empty() || (target->has_started && has_predecessor)) {
            add_changes(out, *target);
        }
        if (target->has_started && !has_predecessor && !report.is_brief) {
            add_summary(out, report, *target);
        }
        add_findings(out, report, findings);
    }
    return out + (report.is_brief
                      ? "\nSummaries, notes and minor upkeep are left out; --all shows them.\n"
                      : "");
}

}  // namespace pyext::audit
