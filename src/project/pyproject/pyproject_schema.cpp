#include <tuple>

#include "project/config/config_error.hpp"
#include "project/config/config_search.hpp"
#include "project/config/repairs.hpp"
#include "project/pyproject/pyproject.hpp"
#include "project/pyproject/pyproject_formats.hpp"
#include "project/pyproject/schema.hpp"

namespace pyext::project {
namespace schema {
namespace {

Constraint strings(Format format = nullptr) { return list_of(string(format)); }

Constraint project_rule() {
    const Constraint people =
        list_of(record({field("name", string()), field("email", string(formats::email))})
                    .with_one_of({"name", "email"}));
    const Constraint entry_points =
        mapping(formats::entry_point_name, string(formats::entry_point_target));
    const auto file_or_text = [](std::vector<Constraint> fields) {
        fields.insert(fields.end(), {field("file", string()), field("text", string())});
        return record(std::move(fields)).with_one_of({"file", "text"}).with_other_keys();
    };
    return record({
        required("name", string(formats::project_name)),
        field("version", string(formats::version)),
        field("description", string()),
        field("readme", either(string(), file_or_text({required("content-type", string())}))),
        field("requires-python", string(formats::specifiers)),
        field("license", either(string(formats::license_expression), file_or_text({}))),
        field("license-files", strings()),
        field("authors", people),
        field("maintainers", people),
        field("keywords", strings()),
        field("classifiers", strings()),
        field("urls", mapping(nullptr, string(formats::url))),
        field("scripts", entry_points),
        field("gui-scripts", entry_points),
        field("entry-points", mapping(formats::entry_point_group, entry_points)),
        field("dependencies", strings(formats::requirement)),
        field("optional-dependencies",
              mapping(formats::project_name, strings(formats::requirement))),
        field("dynamic", strings(formats::dynamic_field)),
    });
}

Constraint extension_rule() {
    std::vector<Constraint> fields = {
        required("name", string(formats::module_name)),
        required("sources", strings()),
        field("define-macros", list_of(strings())),
        field("language", string()),
        field("optional", boolean()),
        field("py-limited-api", boolean()),
    };
    for (const char* key : {"depends", "export-symbols", "extra-compile-args", "extra-link-args",
                            "extra-objects", "include-dirs", "libraries", "library-dirs",
                            "runtime-library-dirs", "swig-opts", "undef-macros"}) {
        fields.push_back(field(key, strings()));
    }
    return record(std::move(fields));
}

Constraint directives_rule() {
    const Constraint files = either(string(), strings());
    const Constraint from_files = record({required("file", files)});
    return record({
        field("version", record({field("attr", string(formats::dotted_name)), field("file", files)})
                             .with_one_of({"attr", "file"})),
        field("readme", record({required("file", files), field("content-type", string())})),
        field("classifiers", from_files),
        field("description", from_files),
        field("entry-points", from_files),
        field("dependencies", from_files),
        field("optional-dependencies", mapping(formats::project_name, from_files)),
    });
}

Constraint setuptools_rule() {
    const Constraint find = record({field("where", strings()), field("include", strings()),
                                    field("exclude", strings()), field("namespaces", boolean())});
    const Constraint data_patterns = mapping(formats::package_name_or_star, strings());
    return record({
        field("platforms", strings()),
        field("provides", strings(formats::project_name)),
        field("obsoletes", strings(formats::project_name)),
        field("zip-safe", boolean()),
        field("script-files", strings()),
        field("eager-resources", strings()),
        field("packages", either(strings(formats::package_name), record({required("find", find)}))),
        field("package-dir", mapping(formats::package_name_or_empty, string())),
        field("package-data", data_patterns),
        field("include-package-data", boolean()),
        field("exclude-package-data", data_patterns),
        field("namespace-packages", strings(formats::module_name)),
        field("py-modules", strings(formats::module_name)),
        field("ext-modules", list_of(extension_rule())),
        field("data-files", mapping(nullptr, strings())),
        field("cmdclass", mapping(nullptr, string(formats::dotted_name))),
        field("license-files", strings()),
        field("dynamic", directives_rule()),
    });
}

void check_dynamic_fields(const ConfigValue& project, std::string_view file) {
    const Strings dynamic = project["dynamic"].texts();
    for (const std::string& name : dynamic) {
        if (project.has(name)) {
            reject(file, project[name], "project." + name,
                   "is given and also listed in project.dynamic");
        }
    }
    if (!project.has("version") && !text::is_among("version", dynamic)) {
        reject(file, project, "project", "the key 'version' is missing",
               "give it, or list it in project.dynamic");
    }
}

void check_license_keys(const ConfigValue& project, const ConfigValue& tool,
                        std::string_view file) {
    const ConfigValue& license = project["license"];
    if (license.has("file") && license.has("text")) {
        reject(file, license, "project.license", "takes 'file' or 'text', not both");
    }
    if (!project.has("license-files")) {
        return;
    }
    if (license.kind == ConfigValue::Kind::table) {
        reject(file, license, "project.license", "must be a string beside project.license-files",
               "write an SPDX expression, such as license = \"MIT\"");
    }
    if (tool.has("license-files")) {
        throw Error(ErrorKind::invalid_config,
                    "tool.setuptools.license-files: cannot stand beside project.license-files")
            .at(file, tool["license-files"].line);
    }
}

void refuse_import_names(const ConfigValue& project, std::string_view file) {
    for (const std::string key : {"import-names", "import-namespaces"}) {
        if (project.has(key) || text::is_among(key, project["dynamic"].texts())) {
            const Error error(ErrorKind::value,
                              "project." + key + ": setuptools 84 does not support this key");
            throw ConfigError(ConfigFault::not_implemented,
                              error.at(file, project[project.has(key) ? key : "dynamic"].line));
        }
    }
}

void check_tool_values(const ConfigValue& tool, std::string_view file) {
    const ConfigValue& version = tool["dynamic"]["version"];
    if (version.has("attr") && version.has("file")) {
        reject(file, version, "tool.setuptools.dynamic.version",
               "takes 'attr' or 'file', not both");
    }
    for (const ConfigValue& extension : tool["ext-modules"].items) {
        for (const ConfigValue& macro : extension["define-macros"].items) {
            if (macro.items.empty() || macro.items.size() > 2) {
                reject(file, macro, "tool.setuptools.ext-modules.define-macros",
                       "a macro is [\"NAME\", \"value\"]");
            }
        }
    }
}

}  // namespace
}  // namespace schema

namespace {

void warn_about_keys(const ConfigValue& document, std::string_view file, ConfigContext& context) {
    const auto deprecate = [&](const ConfigValue& value, std::string_view message) {
        if (value.kind != ConfigValue::Kind::none) {
            context.deprecate(std::string(message), file, value.line);
        }
    };
    const ConfigValue& tool = document["tool"]["setuptools"];
    const ConfigValue& license = document["project"]["license"];
    deprecate(tool["license-files"],
              "project.license-files has replaced tool.setuptools.license-files");
    deprecate(
        tool["namespace-packages"],
        "implicit namespace packages (PEP 420) have replaced tool.setuptools.namespace-packages");
    if (license.kind == ConfigValue::Kind::table) {
        deprecate(license,
                  "an SPDX expression, such as license = \"MIT\", has replaced the table "
                  "form of project.license");
    }
    if (const ConfigValue& misplaced = document["tools"]["setuptools"]; !misplaced.items.empty()) {
        context.warn("[tools.setuptools] is ignored: did you mean [tool.setuptools]?", file,
                     misplaced.line);
    }
}

bool is_filled(const ConfigValue& value) {
    const bool is_table = value.kind == ConfigValue::Kind::table;
    return is_table ? !value.items.empty() : value.kind != ConfigValue::Kind::none;
}

}  // namespace

bool configures_setuptools(const ConfigValue& document) {
    explain_ignored_tables(document);
    return is_filled(document["project"]) || is_filled(document["tool"]["setuptools"]);
}

void validate_pyproject(const ConfigValue& document, std::string_view file,
                        ConfigContext& context) {
    const ConfigValue& project = document["project"];
    const ConfigValue& tool = document["tool"]["setuptools"];
    if (!document.has("project")) {
        schema::reject(file, tool, "tool.setuptools", "needs a [project] table with a name");
    }
    schema::refuse_import_names(project, file);
    schema::check(schema::project_rule(), project, "project", file);
    if (tool.kind != ConfigValue::Kind::none) {
        schema::check(schema::setuptools_rule(), tool, "tool.setuptools", file);
    }
    for (const ConfigValue& command : document["tool"]["distutils"].items) {
        schema::check(schema::record({}).with_other_keys(), command,
                      "tool.distutils." + command.key, file);
    }
    schema::check_dynamic_fields(project, file);
    schema::check_license_keys(project, tool, file);
    schema::check_tool_values(tool, file);
    warn_about_keys(document, file, context);
    std::ignore = repair_project(project, file, context);
}

}  // namespace pyext::project
