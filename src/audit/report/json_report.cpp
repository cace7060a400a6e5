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
    return {{"metadata", summary.metadata}, {"requirements", summary.requirements},
            {"extensions", extensions},     {"commands", summary.commands},
            {"tools", summary.tools},       {"variables", summary.variables}};
}

}  // namespace

std::string as_json(const Report& report) {
    Json targets = Json::array();
    Json findings = Json::array();
    for (const TargetReport& target : report.targets) {
        targets.push_back({{"target", target.target},
                           {"verdict", name_of(report.verdict_on(target))},
                           {"complete", target.has_started && target.problem.empty()},
                           {"problem", target.problem},
                           {"denials", target.denials},
                           {"output", target.output},
                           {"sandbox", target.sandbox},
                           {"in_baseline", target.known},
                           {"summary", summary_as_json(target.summary)}});
        for (const Finding& finding : target.findings) {
            findings.push_back({{"target", target.target},
                                {"rule", finding.rule->name},
                                {"severity", name_of(finding.severity)},
                                {"file", finding.place.file},
                                {"line", finding.place.line},
                                {"message", finding.message},
                                {"observed", finding.is_observed},
                                {"subject", finding.subject},
                                {"source", finding.source}});
        }
    }
    return json_text({{"schema", schema_version},
                      {"pyext", PYEXT_VERSION},
                      {"fail_on", name_of(report.fail_on)},
                      {"metadata_only", report.is_metadata_only},
                      {"targets", targets},
                      {"findings", findings}});
}

}  // namespace pyext::audit
