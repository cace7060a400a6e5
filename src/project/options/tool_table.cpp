#include "project/options/tool_table.hpp"

#include <fmt/core.h>

#include "os/files.hpp"
#include "os/path.hpp"
#include "project/pyproject/toml_reader.hpp"
#include "settings/table.hpp"

namespace pyext::project {
namespace {

constexpr std::string_view tool_table_name = "tool.pyext";
constexpr std::string_view tool_table_file = "pyproject.toml";

bool may_be_in_tool_table(const settings::Setting& row) {
    return row.is_config_setting || row.name == "sandbox";
}

const settings::Setting& row_of_tool_key(const ConfigValue& member) {
    const settings::Setting* const row = settings::find(member.key);
    if (row == nullptr) {
        Strings known = {"release"};
        for (const settings::Setting& each : settings::table()) {
            if (may_be_in_tool_table(each)) {
                known.emplace_back(each.name);
            }
        }
        throw unknown_tool_key(tool_table_name, member, known);
    }
    if (!may_be_in_tool_table(*row)) {
        throw tool_table_fault(tool_table_name, member, "cannot be set by a project")
            .with_hint(row->name == "python"
                           ? "use --python, or list a release's Pythons in [tool.pyext.release]"
                           : fmt::format("use --{} or {}", row->name, row->variable()));
    }
    return *row;
}

/// As a flag would spell it.
std::string spelled_tool_value(const settings::Setting& row, const ConfigValue& member,
                               const std::string& folder) {
    using Kind = ConfigValue::Kind;
    const bool is_switch = row.kind == settings::Kind::flag || row.kind == settings::Kind::choice;
    const bool is_number = row.kind == settings::Kind::count || row.kind == settings::Kind::level;
    if (is_switch && member.kind == Kind::boolean) {
        return member.truth ? "1" : "0";
    }
    if (member.kind == Kind::text || (is_number && member.kind == Kind::integer)) {
        return row.kind == settings::Kind::path ? path::join(folder, member.text) : member.text;
    }
    throw tool_table_fault(tool_table_name, member,
                           is_switch   ? "must be true or false"
                           : is_number ? "must be a whole number"
                                       : "must be a string");
}

bool overrules_tool_table(const settings::Setting& row, const settings::Settings& given) {
    const bool is_about_repairs = row.name == "repair" || row.name == "no-repair";
    return !row.spelled(given).empty() || (is_about_repairs && (given.repair || given.no_repair));
}

}  // namespace

Error tool_table_fault(std::string_view table, const ConfigValue& member,
                       const std::string& problem) {
    return Error(ErrorKind::usage,
                 fmt::format("{}.{} {}", table, text::printable(member.key), problem))
        .at(tool_table_file, member.line);
}

Error unknown_tool_key(std::string_view table, const ConfigValue& member, const Strings& known) {
    const auto near = text::nearest(member.key, known);
    return tool_table_fault(table, member, "is an unknown key")
        .with_hint(near ? "did you mean " + *near + "?"
                        : "the keys are " + text::join(known, ", "));
}

ConfigValue read_tool_table(const std::string& folder) {
    const std::string file = path::join(folder, tool_table_file);
    const std::string source =
        os::status(file).size > os::max_text_file_size ? "" : os::read_regular_file(file);
    // Most builds are spared the parser.
    if (!text::contains(source, "pyext")) {
        return {};
    }
    ConfigValue table;
    try {
        table = parse_toml(text::tidy_text(source), tool_table_file)["tool"]["pyext"];
    } catch (const Error&) {
        return {};
    }
    if (table.kind != ConfigValue::Kind::none && table.kind != ConfigValue::Kind::table) {
        throw tool_table_fault("tool", table, "must be a table");
    }
    return table;
}

settings::Settings with_tool_table(const settings::Settings& given, const std::string& folder) {
    settings::Settings both = given;
    settings::Settings overruled;
    const ConfigValue table = read_tool_table(folder);
    for (const ConfigValue& member : table.items) {
        if (member.key == "release") {
            if (member.kind != ConfigValue::Kind::table) {
                throw tool_table_fault(tool_table_name, member, "must be a table");
            }
            continue;
        }
        const settings::Setting& row = row_of_tool_key(member);
        const std::string value = spelled_tool_value(row, member, folder);
        try {
            row.set(overrules_tool_table(row, given) ? overruled : both, value);
        } catch (const Error& error) {
            throw tool_table_fault(tool_table_name, member,
                                   std::string(text::partition(error.message(), ") ").after));
        }
    }
    return both;
}

}  // namespace pyext::project
