#include <fmt/core.h>

#include "audit/report/json_library.hpp"
#include "audit/report/report.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/sha256.hpp"
#include "os/url.hpp"

namespace pyext::audit {
namespace {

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
        described.push_back(
            {{"id", rule.name},
             {"shortDescription", as_message(rule.meaning)},
             {"fullDescription", as_message(rule.meaning)},
             {"help", as_message(rule.meaning)},
             {"defaultConfiguration", {{"level", name_of(rule.severity)}}},
             {"properties",
              {{"tags",
                Json::array({rule.is_about_security() ? "security" : "maintainability"})}}}});
    }
    return {{"name", "pyext"}, {"version", PYEXT_VERSION}, {"rules", described}};
}

/// GitHub takes every path from the top of the repository.
std::string repository_root() {
    std::string current = path::real(path::current_directory());
    for (std::string folder = current; folder != "/"; folder = path::dirname(folder)) {
        if (os::exists(path::join(folder, ".git"))) {
            return folder;
        }
    }
    return current;
}

Json artifact_at(const std::string& file, const std::string& root) {
    if (path::is_absolute(file) && !path::is_within(file, root)) {
        return {{"uri", Url::of_file(file).str()}};
    }
    return {{"uri", Url::encode(path::is_absolute(file) ? path::relative(file, root) : file)},
            {"uriBaseId", "PROJECT"}};
}

/// The files of an sdist are not in the repository, so its findings go where it is named.
Json location_of(const TargetReport& target, const Finding& finding, const std::string& root) {
    if (target.folder.empty() && !target.named_at.file.empty()) {
        return {{"artifactLocation", artifact_at(target.named_at.file, root)},
                {"region", {{"startLine", std::max(target.named_at.line, 1)}}}};
    }
    const std::string folder = target.folder.empty() ? target.package : target.folder;
    return {
        {"artifactLocation",
         artifact_at(path::normalize(path::join(folder, finding.place.file)), root)},
        {"region", {{"startLine", finding.place.line}, {"snippet", {{"text", finding.source}}}}}};
}

Json result_for(const TargetReport& target, const Finding& finding, const std::string& root) {
    const std::string identity =
        fmt::format("{} {} {}", finding.rule->name, finding.place.file, finding.subject);
    Json fingerprints = {{"subject/v1", os::to_hex(os::sha256(identity))}};
    std::string message = finding.message;
    if (target.folder.empty()) {
        message = fmt::format("{}, {}:{}: {}", target.target, finding.place.file,
                              finding.place.line, message);
        // Or else GitHub would take all that are on one line of a list for the same.
        fingerprints["primaryLocationLineHash"] =
            os::to_hex(os::sha256(target.package + " " + identity));
    }
    return {
        {"ruleId", finding.rule->name},
        {"ruleIndex", finding.rule - rules().data()},
        {"level", name_of(finding.severity)},
        {"message", as_message(message)},
        {"locations", Json::array({{{"physicalLocation", location_of(target, finding, root)}}})},
        {"partialFingerprints", fingerprints},
        {"properties", {{"observed", finding.is_observed}, {"target", target.target}}}};
}

}  // namespace

/// One run for all targets: GitHub refuses a second one of the same tool.
std::string as_sarif(const Report& report) {
    const std::string root = repository_root();
    Json invocation = {{"executionSuccessful", true}};
    Json results = Json::array();
    Json verdicts = Json::array();
    for (const TargetReport& target : report.targets) {
        verdicts.push_back(
            {{"target", target.target}, {"verdict", name_of(report.verdict_on(target))}});
        if (!target.problem.empty()) {
            invocation["executionSuccessful"] = false;
            invocation["toolExecutionNotifications"].push_back(
                {{"level", "error"},
                 {"message", as_message("incomplete: " + target.target + ": " + target.problem)}});
        }
        for (const Finding& finding : target.findings) {
            results.push_back(result_for(target, finding, root));
        }
    }
    Json properties = verdicts.size() == 1 ? verdicts.front() : Json::object();
    properties["targets"] = verdicts;
    const Json base = {{"description", as_message("The top of the repository")},
                       {"uri", Url::of_file(path::join(root, "")).str()}};
    const Json run = {{"tool", {{"driver", driver()}}},
                      {"invocations", Json::array({invocation})},
                      {"originalUriBaseIds", {{"PROJECT", base}}},
                      {"results", results},
                      {"properties", properties}};
    return json_text({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                      {"version", "2.1.0"},
                      {"runs", Json::array({run})}});
}

}  // namespace pyext::audit
