#include <fmt/core.h>

#include "audit/report/json_library.hpp"
#include "audit/report/report.hpp"
#include "os/sha256.hpp"

namespace pyext::audit {
namespace {

std::string as_uri_path(std::string_view file) {
    std::string uri;
    for (const char c : file) {
        const bool is_plain = text::is_alnum(c) || text::contains("/-._~", {&c, 1});
        uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return uri;
}

/// SARIF takes braces for arguments and square brackets for links.
Json as_message(std::string_view plain) {
    std::string escaped;
    for (const char c : text::printable(plain)) {
        escaped += c == '{' || c == '}' ? std::string(1, c) : c == '[' || c == ']' ? "\\" : "";
        escaped += c;
    }
    return {{"text", escaped}};
}

Json driver() {
    Json described = Json::array();
    for (const Rule& rule : rules()) {
        described.push_back({{"id", rule.name},
                             {"shortDescription", as_message(rule.meaning)},
                             {"defaultConfiguration", {{"level", name_of(rule.severity)}}}});
    }
    return {{"name", "pyext"}, {"version", PYEXT_VERSION}, {"rules", described}};
}

Json result_for(const Finding& finding) {
    const Json location = {
        {"artifactLocation", {{"uri", as_uri_path(finding.place.file)}, {"uriBaseId", "PROJECT"}}},
        {"region", {{"startLine", finding.place.line}, {"snippet", {{"text", finding.source}}}}}};
    const std::string identity =
        fmt::format("{} {} {}", finding.rule->name, finding.place.file, finding.subject);
    return {{"ruleId", finding.rule->name},
            {"ruleIndex", finding.rule - rules().data()},
            {"level", name_of(finding.severity)},
            {"message", as_message(finding.message)},
            {"locations", Json::array({{{"physicalLocation", location}}})},
            {"partialFingerprints", {{"subject/v1", os::to_hex(os::sha256(identity))}}},
            {"properties", {{"observed", finding.is_observed}}}};
}

Json run_for(const Report& report, const TargetReport& target) {
    Json invocation = {{"executionSuccessful", target.has_started && target.problem.empty()}};
    if (!target.problem.empty()) {
        invocation["toolExecutionNotifications"].push_back(
            {{"level", "error"}, {"message", as_message("incomplete: " + target.problem)}});
    }
    Json base = {{"description", as_message("The project's folder in " + target.target)}};
    if (!target.folder.empty()) {
        base["uri"] = "file://" + as_uri_path(target.folder) + "/";
    }
    Json results = Json::array();
    for (const Finding& finding : target.findings) {
        results.push_back(result_for(finding));
    }
    return {{"tool", {{"driver", driver()}}},
            {"invocations", Json::array({invocation})},
            {"originalUriBaseIds", {{"PROJECT", base}}},
            {"results", results},
            {"properties",
             {{"target", target.target}, {"verdict", name_of(report.verdict_on(target))}}}};
}

}  // namespace

std::string as_sarif(const Report& report) {
    Json runs = Json::array();
    for (const TargetReport& target : report.targets) {
        runs.push_back(run_for(report, target));
    }
    return json_text({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                      {"version", "2.1.0"},
                      {"runs", runs}});
}

}  // namespace pyext::audit
