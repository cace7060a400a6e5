#include <fmt/format.h>

#include <set>

#include "os/error.hpp"
#include "project/config/config_files.hpp"
#include "project/config/ini.hpp"
#include "project/config/repairs.hpp"
#include "project/pyproject/pyproject.hpp"

namespace pyext::project {
namespace {

std::string directive_text(const ConfigValue& directive, ConfigContext& context) {
    const auto limit = directive.key == "readme" ? SizeLimit::prose : SizeLimit::parsed;
    return read_referenced_files(directive["file"].texts(), context, limit);
}

std::string directive_files(const ConfigValue& directive) {
    return text::printable(text::join(directive["file"].texts(), ", "));
}

ConfigValue directive_list(const ConfigValue& directive, const Strings& entries,
                           ConfigContext& context) try {
    count_entries(entries, context);
    return ConfigValue::of_texts(entries);
} catch (const Error& excess) {
    throw excess.at(directive_files(directive));
}

ConfigValue directive_requirements(const ConfigValue& directive, const std::string& content,
                                   ConfigContext& context) {
    return directive_list(
        directive, accept_requirements(directive_files(directive), {content}, context), context);
}

/// The value of a field; of kind `none` where an empty file leaves what the script gave.
ConfigValue directive_value(const ConfigValue& directive, ConfigContext& context) {
    ConfigValue table = ConfigValue::empty(ConfigValue::Kind::table);
    if (directive.key == "optional-dependencies") {
        for (const ConfigValue& extra : directive.items) {
            table.add(extra.key,
                      directive_requirements(extra, directive_text(extra, context), context));
        }
        return table;
    }
    const std::string content = directive_text(directive, context);
    if (directive.key == "readme") {
        const ConfigValue& type = directive["content-type"];
        table.add("text", ConfigValue::of_text(content));
        table.add("content-type",
                  directive.has("content-type") ? type : ConfigValue::of_text("text/x-rst"));
        return table;
    }
    if (directive.key == "version" || directive.key == "description") {
        return ConfigValue::of_text(content);
    }
    if (content.empty()) {
        return {};
    }
    if (directive.key == "classifiers") {
        return directive_list(directive, text::splitlines(content), context);
    }
    return directive_requirements(directive, content, context);
}

void add_entry_points(ConfigValue& values, const ConfigValue& directive, const Strings& dynamic,
                      ConfigContext& context) {
    const std::string files = directive_files(directive);
    ConfigValue other_groups = ConfigValue::empty(ConfigValue::Kind::table);
    const ConfigValue groups = read_entry_point_groups(directive_text(directive, context), files);
    for (const ConfigValue& group : groups.items) {
        if (group.key != "console_scripts" && group.key != "gui_scripts") {
            other_groups.add(group.key, group);
            continue;
        }
        const std::string_view field = group.key == "gui_scripts" ? "gui-scripts" : "scripts";
        if (!text::is_among(field, dynamic)) {
            throw Error(ErrorKind::invalid_config,
                        fmt::format("[{}] needs '{}' in project.dynamic of pyproject.toml",
                                    group.key, field))
                .at(files, group.line);
        }
        values.add(field, group);
    }
    values.add("entry-points", other_groups);
}

}  // namespace

ConfigValue read_entry_point_groups(std::string_view source, std::string_view file) {
    ConfigValue groups = ConfigValue::empty(ConfigValue::Kind::table);
    for (const IniSection& section :
         parse_ini(source, file, {.resolve = false, .delimiters = "="})) {
        ConfigValue group = ConfigValue::empty(ConfigValue::Kind::table);
        group.line = section.line;
        for (const IniOption& option : section.options) {
            group.add(option.key, ConfigValue::of_text(option.value));
        }
        groups.add(section.name, std::move(group));
    }
    return groups;
}

DynamicFields read_dynamic_fields(const ConfigValue& project, const ConfigValue& directives,
                                  ConfigContext& context) {
    const Strings dynamic = project["dynamic"].texts();
    DynamicFields fields;
    bool has_entry_points = false;
    for (const std::string& name : std::set(dynamic.begin(), dynamic.end())) {
        const ConfigValue& directive = directives[name];
        if (name == "entry-points" || name == "scripts" || name == "gui-scripts") {
            has_entry_points = directives.has("entry-points");
        } else if (directive.kind == ConfigValue::Kind::none) {
            // Plug-ins set the version late, and licence files have a default.
            if (name != "version" && name != "license-files") {
                fields.left_to_script.push_back(name);
            }
        } else if (name == "version" && directive.has("attr")) {
            fields.version_attribute = directive["attr"].text;
        } else if (auto value = directive_value(directive, context);
                   value.kind != ConfigValue::Kind::none) {
            fields.values.add(name, std::move(value));
        }
    }
    if (has_entry_points) {
        add_entry_points(fields.values, directives["entry-points"], dynamic, context);
    }
    return fields;
}

}  // namespace pyext::project
