#include <array>

#include "audit/report/json_library.hpp"
#include "port/checking/removed_names.hpp"
#include "port/report/report.hpp"

namespace pyext::port {
namespace {

using audit::Json;

constexpr int port_schema = 1;

/// In the order of their enumerations.
constexpr auto status_names =
    std::to_array({"wheel", "builds", "builds-with-repair", "cannot-build", "not-tried",
                   "other-python", "not-found"});
constexpr auto finding_kind_names = std::to_array({"import", "use", "test"});

Json text_or_null(const std::string& value) { return value.empty() ? Json() : Json(value); }

template <typename Value>
Json value_or_null(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

Json findings_as_json(const Findings& findings, int minor) {
    Json all = Json::array();
    for (const Finding& finding : findings) {
        const Removal* const removal = removal_of(finding.name, minor);
        all.push_back({{"kind", finding_kind_names.at(static_cast<std::size_t>(finding.kind))},
                       {"name", text_or_null(finding.name)},
                       {"removed_by", text_or_null(removal != nullptr ? remover_of(*removal) : "")},
                       {"package", text_or_null(finding.owner)},
                       {"file", text_or_null(finding.file)},
                       {"line", finding.line > 0 ? Json(finding.line) : Json()},
                       {"message", finding.description(minor)}});
    }
    return all;
}

Json remarks_as_json(const std::vector<Remark>& remarks) {
    Json all = Json::array();
    for (const Remark& remark : remarks) {
        all.push_back({{"package", text_or_null(remark.package)}, {"message", remark.message}});
    }
    return all;
}

}  // namespace

std::string as_json(const Report& report) {
    Json pins = Json::array();
    for (const auto& [name, pin] : report.pins) {
        pins.push_back(
            {{"package", name},
             {"version", text_or_null(pin.version)},
             {"status", status_names.at(static_cast<std::size_t>(pin.availability.kind))},
             {"cause", text_or_null(pin.availability.cause)},
             {"repairs", pin.availability.repairs},
             {"imports", value_or_null(pin.imports)},
             {"findings", findings_as_json(pin.findings, report.minor)}});
    }
    Json changes = Json::array();
    for (const Change& change : report.changes) {
        changes.push_back({{"package", change.package},
                           {"from", text_or_null(change.from)},
                           {"to", change.to},
                           {"reason", change.reason}});
    }
    Json test;
    if (report.test) {
        test = {{"command", report.test->command},
                {"status", value_or_null(report.test->status)},
                {"output", report.test->output},
                {"in_application", findings_as_json(report.test->in_application, report.minor)}};
    }
    const auto& [older, undecided] = report.older_python;
    return audit::json_text(
        {{"schema", port_schema},
         {"input", report.input},
         {"python", report.python},
         {"success", report.is_success()},
         {"all_import", report.all_import},
         {"pins", pins},
         {"changes", changes},
         {"obstacles", remarks_as_json(report.obstacles)},
         {"warnings", remarks_as_json(report.warnings)},
         {"test", test},
         {"unchanged_on",
          {{"python", text_or_null(older == 0 ? "" : "3." + std::to_string(older))},
           {"undecided", undecided}}},
         {"installed", report.installed},
         {"built", report.built},
         {"requirements", text_or_null(report.requirements)},
         {"diff", report.diff},
         {"written", text_or_null(report.written)}});
}

}  // namespace pyext::port
