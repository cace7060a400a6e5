#include "audit/report/baseline.hpp"

#include "audit/report/json_library.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "standards/names.hpp"

namespace pyext::audit {
namespace {

/// Through JSON, so that both sides have lost the same undecodable bytes.
std::string identity_of(std::string_view rule, const std::string& file,
                        const std::string& subject) {
    return json_text({rule, file, subject});
}

}  // namespace

Baseline::Baseline(const std::string& file) {
    const auto refusal = [&](const std::string& why) {
        return Error(ErrorKind::usage, "the baseline " + text::quoted(file) + " " + why)
            .with_hint("make one with: pyext audit --format json PATH > FILE");
    };
    if (!os::exists(file) || os::is_directory(file)) {
        throw refusal("is not a file");
    }
    try {
        const Json report = Json::parse(os::read_text(file));
        if (report.at("schema").get<int>() > schema_version) {
            throw refusal("is from a newer pyext");
        }
        std::map<std::string, std::string> project_by_target;
        for (const Json& target : report.at("targets")) {
            projects_.push_back(
                standards::canonical_name(target.at("summary").at("metadata").value("name", "")));
            project_by_target[target.at("target")] = projects_.back();
        }
        for (const Json& finding : report.at("findings")) {
            const std::string rule = finding.at("rule");
            const std::string severity = finding.at("severity");
            known_.push_back(
                {.project = project_by_target[finding.at("target")],
                 .identity = identity_of(rule, finding.at("file"), finding.at("subject")),
                 .source = finding.at("source"),
                 .severity = parse_severity(severity).value_or(Severity::note),
                 .is_observed = finding.at("observed")});
        }
    } catch (const Json::exception&) {
        throw refusal("is not a JSON report of pyext audit");
    }
}

void Baseline::remove_known(TargetReport& target) const {
    const auto name = target.summary.metadata.find("name");
    const std::string project =
        name == target.summary.metadata.end() ? "" : standards::canonical_name(name->second);
    std::multimap<std::string, const Known*> unused;
    for (const Known& known : known_) {
        if (known.project == project || !text::is_among(project, projects_)) {
            unused.emplace(known.identity, &known);
        }
    }
    // Unchanged lines go first, so that of two alike the new one is left.
    for (const bool needs_same_line : {true, false}) {
        target.known += std::erase_if(target.findings, [&](const Finding& finding) {
            const auto [first, last] = unused.equal_range(
                identity_of(finding.rule->name, finding.place.file, finding.subject));
            const auto match = std::find_if(first, last, [&](const auto& entry) {
                const Known& known = *entry.second;
                return known.severity >= finding.severity &&
                       (known.is_observed || !finding.is_observed) &&
                       (known.source == finding.source ||
                        (!needs_same_line && finding.is_observed));
            });
            const bool is_known = match != last;
            if (is_known) {
                unused.erase(match);
            }
            return is_known;
        });
    }
}

}  // namespace pyext::audit
