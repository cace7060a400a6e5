#include <algorithm>

#include "audit/report/json_library.hpp"
#include "audit/report/report.hpp"
#include "os/error.hpp"
#include "standards/names.hpp"

namespace pyext::audit {
namespace {

Table table_in(const Json& object) {
    Table table;
    for (const auto& [name, values] : object.items()) {
        if (values.is_array()) {
            table[name] = values.get<Strings>();
        }
    }
    return table;
}

Summary summary_in(const Json& entry) {
    using Texts = std::map<std::string, std::string>;
    Summary summary{.metadata = entry.at("metadata").get<Texts>(),
                    .requirements = table_in(entry.value("requirements", Json::object())),
                    .commands = entry.value("commands", Texts()),
                    .tools = entry.value("tools", Strings()),
                    .variables = entry.value("variables", Strings()),
                    .entry_points = entry.value("entry_points", Strings()),
                    .binaries = entry.value("binaries", Strings()),
                    .startup_files = entry.value("startup_files", Strings())};
    for (const Json& extension : entry.value("extensions", Json::array())) {
        summary.extensions.push_back(
            {{extension.at("file"), extension.at("line")}, table_in(extension)});
        summary.extensions.back().attributes["name"] = {extension.at("name").get<std::string>()};
    }
    return summary;
}

TargetReport target_in(const Json& entry) {
    const std::string verdict = entry.value("verdict", "");
    TargetReport target{.target = entry.at("target"),
                        .sha256 = entry.value("sha256", ""),
                        .sandbox = entry.value("sandbox", ""),
                        .has_sdist = verdict != name_of(Verdict::no_sdist),
                        .problem = entry.value("problem", ""),
                        .denials = entry.value("denials", Strings()),
                        .output = entry.value("output", ""),
                        .summary = summary_in(entry.at("summary"))};
    target.has_started = target.has_sdist && verdict != name_of(Verdict::not_audited);
    target.package = entry.value("package", standards::canonical_name(target.metadata("name")));
    return target;
}

Finding finding_in(const Json& entry) {
    return {.rule = find_rule(entry.at("rule").get<std::string>()),
            .severity =
                parse_severity(entry.at("severity").get<std::string>()).value_or(Severity::note),
            .place = {entry.at("file"), entry.value("line", 1)},
            .subject = entry.at("subject"),
            .message = entry.value("message", ""),
            .is_observed = entry.at("observed"),
            .source = entry.at("source"),
            .since = entry.value("since", ""),
            .context_start = entry.value("context_start", 0),
            .context = entry.value("context", Strings())};
}

}  // namespace

std::vector<TargetReport> read_json_report(std::string_view json) {
    try {
        const Json report = Json::parse(json);
        if (report.at("schema").get<int>() > schema_version) {
            throw Error(ErrorKind::value, "is from a newer pyext");
        }
        std::vector<TargetReport> targets;
        std::ranges::transform(report.at("targets"), std::back_inserter(targets), target_in);
        for (const Json& entry : report.at("findings")) {
            const auto owner = std::ranges::find(targets, entry.at("target").get<std::string>(),
                                                 &TargetReport::target);
            // A later release may have rules of its own.
            if (Finding finding = finding_in(entry);
                finding.rule != nullptr && owner != targets.end()) {
                owner->findings.push_back(std::move(finding));
            }
        }
        return targets;
    } catch (const Json::exception&) {
        throw Error(ErrorKind::value, "is not a JSON report of pyext audit");
    }
}

}  // namespace pyext::audit
