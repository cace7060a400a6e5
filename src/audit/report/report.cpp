#include "audit/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "standards/version.hpp"

namespace pyext::audit {
namespace {

/// Of two releases of one tool, such as "Python 3.9" and "Python 3.12".
bool is_earlier(const std::string& one, const std::string& other) {
    const auto version_in = [](const std::string& release) {
        const std::string_view number =
            text::partition(text::partition(release, " ").after, ",").before;
        return standards::Version::try_parse(number);
    };
    return version_in(one) < version_in(other);
}

/// An installer first says what it is doing, and uv spreads its error over several lines.
std::string installers_error(std::string_view output) {
    const Strings lines = text::splitlines(output);
    auto line = std::ranges::find_if(lines, [](const std::string& each) {
        const std::string plain = text::lower(text::lstrip(each));
        return plain.starts_with("error:") || plain.starts_with("×");
    });
    Strings words;
    for (line = line == lines.end() ? lines.begin() : line; line != lines.end(); ++line) {
        extend(words, text::split(*line));
    }
    std::erase_if(words, [](const std::string& word) {
        return text::is_among(word, {"error:", "ERROR:", "×", "│", "├─▶", "╰─▶"});
    });
    return text::replace(text::join(words, " "), " cause:", ":");
}

}  // namespace

std::size_t TargetReport::count(Severity severity) const {
    return static_cast<std::size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

std::string TargetReport::metadata(const std::string& field) const {
    const auto found = summary.metadata.find(field);
    return found == summary.metadata.end() ? "" : found->second;
}

Strings TargetReport::limits() const {
    std::map<std::pair<bool, std::string>, std::string> earliest;
    for (const Finding& finding : findings) {
        if (!finding.since.empty()) {
            const std::string tool(text::partition(finding.since, " ").before);
            std::string& release = earliest[{finding.rule->name == "legacy/repairable", tool}];
            release =
                release.empty() || is_earlier(finding.since, release) ? finding.since : release;
        }
    }
    Strings said;
    const char* const outcome = problem.empty() ? " (repaired)" : " (still fails)";
    for (const auto& [kind, release] : earliest) {
        said.push_back(release + (kind.first ? outcome : " (beyond repair)"));
    }
    return said;
}

Strings TargetReport::alarms(bool about_security) const {
    Strings names;
    for (const Severity severity : {Severity::error, Severity::warning}) {
        for (const Finding& finding : findings) {
            if (finding.rule->is_about_security() == about_security &&
                finding.severity == severity && finding.since.empty() &&
                !text::is_among(finding.rule->name, names)) {
                names.emplace_back(finding.rule->name);
            }
        }
    }
    return names;
}

std::string TargetReport::cause() const {
    const auto [first, rest, found] = text::partition(problem, "\n");
    // A tool's own words follow on the next lines.
    const std::string more = first.ends_with(':') ? installers_error(rest) : "";
    constexpr std::size_t longest = 300;
    return abridged(text::strip(fmt::format("{} {}", first, more)), longest);
}

void TargetReport::inherit(const TargetReport& earlier) {
    for (const Finding& old : earlier.findings) {
        const auto is_same = [&](const Finding& now) {
            return now.rule == old.rule && now.place.covers(old.place) &&
                   now.subject == old.subject;
        };
        if (old.is_observed && old.rule->is_about_security()) {
            std::erase_if(findings, is_same);
            findings.push_back(old);
        }
    }
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
        return std::tie(finding.rule, finding.place.file, finding.place.line);
    });
    extend(summary.tools, earlier.summary.tools);
    std::ranges::sort(summary.tools);
    summary.tools.erase(std::ranges::unique(summary.tools).begin(), summary.tools.end());
}

Verdict Report::verdict_on(const TargetReport& target) const {
    if (!target.has_started) {
        return target.has_sdist ? Verdict::not_audited : Verdict::no_sdist;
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

std::vector<const TargetReport*> Report::worst_first() const {
    const auto rank = [this](const TargetReport* target) {
        const auto count = [&](bool is_about_security, Severity severity) {
            return std::ranges::count_if(target->findings, [&](const Finding& finding) {
                return finding.rule->is_about_security() == is_about_security &&
                       finding.severity == severity;
            });
        };
        return std::tuple(count(true, Severity::error), verdict_on(*target),
                          count(true, Severity::warning), target->installed_from,
                          count(false, Severity::error), count(false, Severity::warning),
                          target->changes.size());
    };
    std::vector<const TargetReport*> order;
    order.reserve(targets.size());
    for (const TargetReport& target : targets) {
        order.push_back(&target);
    }
    std::ranges::stable_sort(order, std::greater(), rank);
    return order;
}

std::string Report::totals() const {
    std::map<Verdict, std::size_t, std::greater<>> counts;
    for (const TargetReport& target : targets) {
        ++counts[verdict_on(target)];
    }
    Strings parts;
    for (const auto& [verdict, count] : counts) {
        parts.push_back(fmt::format("{} {}{}", count, verdict == Verdict::no_sdist ? "with " : "",
                                    name_of(verdict)));
    }
    if (!unchanged.empty()) {
        parts.push_back(fmt::format("{} unchanged", unchanged.size()));
    }
    return counted(targets.size() + unchanged.size(), "package") + (parts.empty() ? "" : ": ") +
           text::join(parts, ", ");
}

std::string Report::install_totals() const {
    Strings parts;
    for (const auto& [origin, words] : {std::pair(InstalledFrom::source, "would be built"),
                                        std::pair(InstalledFrom::wheel, "would come from a wheel"),
                                        std::pair(InstalledFrom::nothing, "cannot be installed")}) {
        if (const auto count = std::ranges::count(targets, origin, &TargetReport::installed_from)) {
            parts.push_back(fmt::format("{} {}", count, words));
        }
    }
    return parts.empty() ? "" : fmt::format("On Python {}: {}", python, text::join(parts, ", "));
}

std::string_view name_of(InstalledFrom origin) {
    constexpr auto names = std::to_array<std::string_view>({"", "nothing", "wheel", "source"});
    return names.at(static_cast<std::size_t>(origin));
}

std::string_view name_of(Verdict verdict) {
    constexpr auto names = std::to_array<std::string_view>(
        {"no sdist", "passed", "incomplete", "not audited", "failed"});
    return names.at(static_cast<std::size_t>(verdict));
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace pyext::audit
