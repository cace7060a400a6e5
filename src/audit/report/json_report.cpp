#include "audit/report/json_library.hpp"
#include "audit/report/report.hpp"

namespace pyext::audit {
namespace {

Json summary_as_json(const Summary& summary) {
    Json extensions = Json::array();
    for (const Extension& extension : summary.extensions) {
        Json& entry = extensions.emplace_back(extension.attributes);
        entry["name"] = extension.name();
        entry["file"] = extension.place.file;
        entry["line"] = extension.place.line;
    }
    return {{"metadata", summary.metadata},
            {"requirements", summary.requirements},
            {"extensions", extensions},
            {"commands", summary.commands},
            {"tools", summary.tools},
            {"variables", summary.variables},
            {"entry_points", summary.entry_points},
            {"binaries", summary.binaries},
            {"startup_files", summary.startup_files}};
}

Json target_as_json(const Report& report, const TargetReport& target) {
    Json entry = {{"target", target.target},
                  {"package", target.package},
                  {"sha256", target.sha256},
                  {"verdict", name_of(report.verdict_on(target))},
                  {"complete", target.has_started && target.problem.empty()},
                  {"problem", target.problem},
                  {"denials", target.denials},
                  {"output", target.output},
                  {"sandbox", target.sandbox},
                  {"in_baseline", target.known},
                  {"summary", summary_as_json(target.summary)}};
    if (!target.version.empty()) {
        entry["version"] = target.version;
    }
    if (target.installed_from != InstalledFrom::unknown) {
        entry["installed_from"] = name_of(target.installed_from);
    }
    if (!target.compared_with.empty()) {
        entry["compared_with"] = target.compared_with;
        entry["changes"] = Json::array();
        for (const Change& change : target.changes) {
            entry["changes"].push_back({{"topic", change.topic},
                                        {"change", change.is_added ? "added" : "removed"},
                                        {"text", change.text}});
        }
    }
    return entry;
}

Json report_as_json(const Report& report, bool has_context) {
    Json targets = Json::array();
    Json findings = Json::array();
    for (const TargetReport& target : report.targets) {
        targets.push_back(target_as_json(report, target));
        for (const Finding& finding : target.findings) {
            Json entry = {{"target", target.target},
                          {"rule", finding.rule->name},
                          {"severity", name_of(finding.severity)},
                          {"file", finding.place.file},
                          {"line", finding.place.line},
                          {"message", finding.message},
                          {"observed", finding.is_observed},
                          {"subject", finding.subject},
                          {"source", finding.source}};
            if (!finding.since.empty()) {
                entry["since"] = finding.since;
            }
            if (has_context) {
                entry["context_start"] = finding.context_start;
                entry["context"] = finding.context;
            }
            findings.push_back(std::move(entry));
        }
    }
    Json whole = {{"schema", schema_version},
                  {"pyext", PYEXT_VERSION},
                  {"python", report.python},
                  {"fail_on", name_of(report.fail_on)},
                  {"metadata_only", report.is_metadata_only},
                  {"targets", targets},
                  {"findings", findings}};
    if (!report.dropped.empty()) {
        whole["dropped"] = report.dropped;
    }
    if (!report.unchanged.empty()) {
        whole["unchanged"] = report.unchanged;
    }
    return whole;
}

}  // namespace

std::string as_json(const Report& report) { return json_text(report_as_json(report, false)); }

std::string as_stored(const TargetReport& target) {
    return json_text(report_as_json({.targets = {target}}, true));
}

}  // namespace pyext::audit
