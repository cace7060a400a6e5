#include <fmt/core.h>

#include <algorithm>

#include "audit/report/json_library.hpp"
#include "audit/report/report.hpp"
#include "os/error.hpp"
#include "standards/names.hpp"

namespace pyext::audit {
namespace {

using NamedTexts = std::map<std::string, std::string>;

/// The library's message, without its code and its place.
std::string complaint_of(const Json::exception& error) {
    const std::string_view said = text::partition(error.what(), "] ").after;
    return text::printable(
        abridged(said.starts_with("parse error") ? text::partition(said, ": ").after : said));
}

template <typename Value>
Value field_of(const Json& object, const char* name, std::optional<Value> usual = {}) try {
    if (!object.is_object() || (!usual && !object.contains(name))) {
        throw Error(ErrorKind::value, fmt::format("\"{}\" is missing", name));
    }
    return object.contains(name) ? object.at(name).get<Value>() : *usual;
} catch (const Json::exception& error) {
    throw Error(ErrorKind::value, fmt::format("\"{}\": {}", name, complaint_of(error)));
}

std::string optional_text(const Json& object, const char* name) {
    return field_of<std::string>(object, name, "");
}

Strings optional_texts(const Json& object, const char* name) {
    return field_of<Strings>(object, name, Strings());
}

/// An empty one if `object` lacks it.
const Json& object_under(const Json& object, const char* name) {
    static const Json empty = Json::object();
    if (object.contains(name) && !object.at(name).is_object()) {
        throw Error(ErrorKind::value, fmt::format("\"{}\" must be an object", name));
    }
    return object.contains(name) ? object.at(name) : empty;
}

Table table_in(const Json& object) {
    Table table;
    for (const auto& [name, values] : object.items()) {
        if (values.is_array()) {
            table[name] = field_of<Strings>(object, name.c_str());
        }
    }
    return table;
}

Summary summary_in(const Json& entry) {
    Summary summary{.metadata = field_of<NamedTexts>(entry, "metadata"),
                    .requirements = table_in(object_under(entry, "requirements")),
                    .commands = field_of<NamedTexts>(entry, "commands", NamedTexts()),
                    .tools = optional_texts(entry, "tools"),
                    .variables = optional_texts(entry, "variables"),
                    .entry_points = optional_texts(entry, "entry_points"),
                    .binaries = optional_texts(entry, "binaries"),
                    .startup_files = optional_texts(entry, "startup_files")};
    for (const Json& extension : field_of<Json::array_t>(entry, "extensions", Json::array_t())) {
        const Place place{field_of<std::string>(extension, "file"),
                          field_of<int>(extension, "line")};
        summary.extensions.push_back({place, table_in(extension)});
        summary.extensions.back().attributes["name"] = {field_of<std::string>(extension, "name")};
    }
    return summary;
}

TargetReport target_in(const Json& entry) {
    const std::string verdict = optional_text(entry, "verdict");
    TargetReport target{.target = field_of<std::string>(entry, "target"),
                        .sha256 = optional_text(entry, "sha256"),
                        .sandbox = optional_text(entry, "sandbox"),
                        .has_sdist = verdict != name_of(Verdict::no_sdist),
                        .problem = optional_text(entry, "problem"),
                        .denials = optional_texts(entry, "denials"),
                        .output = optional_text(entry, "output"),
                        .summary = summary_in(object_under(entry, "summary")),
                        .version = optional_text(entry, "version")};
    target.has_started = target.has_sdist && verdict != name_of(Verdict::not_audited);
    target.package =
        field_of<std::string>(entry, "package", standards::canonical_name(target.metadata("name")));
    for (const auto origin :
         {InstalledFrom::nothing, InstalledFrom::wheel, InstalledFrom::source}) {
        if (name_of(origin) == optional_text(entry, "installed_from")) {
            target.installed_from = origin;
        }
    }
    return target;
}

void add_finding(const Json& entry, const std::map<std::string, TargetReport*>& targets) {
    const auto word = field_of<std::string>(entry, "severity");
    const auto severity = parse_severity(word);
    if (!severity) {
        throw Error(ErrorKind::value, "there is no severity " + text::quoted(abridged(word)));
    }
    const auto name = field_of<std::string>(entry, "target");
    if (!targets.contains(name)) {
        throw Error(ErrorKind::value, text::quoted(abridged(name)) + " is not among the targets");
    }
    Finding finding{
        .rule = find_rule(field_of<std::string>(entry, "rule")),
        .severity = *severity,
        .place = {field_of<std::string>(entry, "file"), field_of<int>(entry, "line", 1)},
        .subject = field_of<std::string>(entry, "subject"),
        .message = optional_text(entry, "message"),
        .is_observed = field_of<bool>(entry, "observed"),
        .source = field_of<std::string>(entry, "source"),
        .since = optional_text(entry, "since"),
        .context_start = field_of<int>(entry, "context_start", 0),
        .context = optional_texts(entry, "context")};
    // A later release may have rules of its own.
    if (finding.rule != nullptr) {
        targets.at(name)->findings.push_back(std::move(finding));
    }
}

/// The library keeps no positions. This gives the line on which each object in a top-level list
/// starts, by the list's key. It also refuses a nesting that the library would copy by recursion.
std::map<std::string, std::vector<int>> entry_lines(std::string_view json, std::string_view file) {
    constexpr int deepest = 64;
    std::map<std::string, std::vector<int>> lines;
    std::string key;
    int line = 1;
    int depth = 0;
    for (std::size_t at = 0; at < json.size(); ++at) {
        const char c = json[at];
        line += c == '\n' ? 1 : 0;
        if (c == '"') {
            const std::size_t start = ++at;
            while (at < json.size() && json[at] != '"') {
                at += json[at] == '\\' ? 2 : 1;
            }
            key = depth == 1 ? std::string(json.substr(start, at - start)) : key;
        } else if (c == '}' || c == ']') {
            --depth;
        } else if ((c == '{' || c == '[') && ++depth == 3) {
            lines[key].push_back(line);
        } else if (depth > deepest) {
            throw Error(ErrorKind::value, "is nested more than 64 deep").at(file, line);
        }
    }
    return lines;
}

Json parse_report(std::string_view json, std::string_view file) try {
    return Json::parse(json);
} catch (const Json::exception& error) {
    const auto* const syntax = dynamic_cast<const Json::parse_error*>(&error);
    const auto before = json.substr(0, syntax == nullptr ? 0 : syntax->byte - 1);
    throw Error(ErrorKind::value, "invalid JSON: " + complaint_of(error))
        .at(file, syntax == nullptr ? 0 : static_cast<int>(std::ranges::count(before, '\n')) + 1);
}

}  // namespace

std::vector<TargetReport> read_json_report(std::string_view json, std::string_view file) {
    auto lines = entry_lines(json, file);
    const Json report = parse_report(json, file);
    int line = 0;
    const auto each_of = [&](const char* list, const std::function<void(const Json&)>& read) {
        line = 0;
        const auto entries = field_of<Json::array_t>(report, list);
        if (!std::ranges::all_of(entries, &Json::is_object)) {
            throw Error(ErrorKind::value, fmt::format("\"{}\" must hold only objects", list));
        }
        for (std::size_t index = 0; index < entries.size(); ++index) {
            line = index < lines[list].size() ? lines[list][index] : 0;
            read(entries[index]);
        }
    };
    try {
        if (field_of<int>(report, "schema") > schema_version) {
            throw Error(ErrorKind::value, "it is from a newer pyext");
        }
        std::vector<TargetReport> targets;
        each_of("targets", [&](const Json& entry) { targets.push_back(target_in(entry)); });
        std::map<std::string, TargetReport*> by_name;
        for (TargetReport& target : targets) {
            by_name.emplace(target.target, &target);
        }
        each_of("findings", [&](const Json& entry) { add_finding(entry, by_name); });
        return targets;
    } catch (const Error& error) {
        throw error.at(file, line);
    }
}

}  // namespace pyext::audit
