#include "sources/installer_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/url.hpp"
#include "project/config/ini.hpp"
#include "project/pyproject/toml_reader.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"
#include "store/digest.hpp"

namespace pyext::sources {
namespace {

using project::ConfigValue;

bool is_main_index(std::string_view option) {
    return text::is_among(option, {"index-url", "default-index"});
}

bool is_about_indexes(std::string_view option) {
    return is_main_index(option) ||
           text::is_among(option, {"index", "extra-index-url", "find-links", "no-index"});
}

void note_scope(ToolSettings& tool, std::string_view option, Scope scope) {
    if (is_about_indexes(option)) {
        tool.names_index = std::max(tool.names_index, scope);
    }
    if (is_main_index(option)) {
        tool.replaces_default = std::max(tool.replaces_default, scope);
    }
}

std::string option_name(std::string_view key) {
    return text::replace(text::lower(text::strip(key, "-")), "_", "-");
}

std::string located(const std::string& place, const std::string& base) {
    return Url(place).scheme.empty() && !place.starts_with("file:")
               ? path::absolute(path::join(base, place))
               : place;
}

/// With its paths made absolute, so that it means the same in another folder.
std::string as_toml(const ConfigValue& value, std::string_view key, const std::string& base) {
    using Kind = ConfigValue::Kind;
    const auto quote = [](const std::string& plain) {
        std::string escaped;
        for (const char c : plain) {
            const bool is_plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\';
            escaped += is_plain ? std::string(1, c) : fmt::format("\\u{:04x}", int{c});
        }
        return '"' + escaped + '"';
    };
    Strings items;
    for (const ConfigValue& item : value.items) {
        items.push_back(value.kind == Kind::table
                            ? quote(item.key) + "=" + as_toml(item, item.key, base)
                            : as_toml(item, key, base));
    }
    const bool is_place = key == "url" || is_about_indexes(key);
    return value.kind == Kind::table     ? "{" + text::join(items, ",") + "}"
           : value.kind == Kind::list    ? "[" + text::join(items, ",") + "]"
           : value.kind == Kind::boolean ? (value.truth ? "true" : "false")
           : value.kind == Kind::text    ? quote(is_place ? located(value.text, base) : value.text)
                                         : value.text;
}

Strings values_of(const ConfigValue& setting) {
    if (setting.kind == ConfigValue::Kind::boolean) {
        return {setting.truth ? "true" : "false"};
    }
    Strings values;
    for (const ConfigValue& item : setting.items) {
        values.push_back(setting.key == "sources"  ? standards::canonical_name(item.key)
                         : item.has("requirement") ? item["requirement"].text
                                                   : item.text);
    }
    return setting.text.empty() ? values : Strings{setting.text};
}

/// Records uv's `table`, after those that win over it. Gives what it says about indexes, as TOML.
std::string read_uv_table(InstallerSettings& settings, const ConfigValue& table,
                          const std::string& base, Scope scope) {
    std::string indexes;
    for (const ConfigValue& item : table.items) {
        const bool is_for_indexes = is_about_indexes(item.key) || item.key == "index-strategy";
        if (!is_for_indexes && settings.is_confined && scope == Scope::project) {
            continue;
        }
        const Strings values = values_of(item);
        if (item.key == "index") {
            for (const ConfigValue& index : item.items) {
                const std::string& url = index["url"].text;
                settings.uv_indexes.push_back({index["name"].text, url, located(url, base),
                                               index["format"].text == "flat",
                                               index["ignore-error-codes"].texts()});
                note_scope(settings.uv, index["default"].truth ? "default-index" : "", scope);
            }
        } else if (is_about_indexes(item.key)) {
            for (const std::string& place : values) {
                settings.uv_indexes.push_back(
                    {"", place, located(place, base), item.key == "find-links"});
            }
        }
        note_scope(settings.uv, item.key, scope);
        settings.uv.options.try_emplace(item.key, text::join(values, "\n"));
        if (is_for_indexes) {
            indexes += item.key + "=" + as_toml(item, item.key, base) + "\n";
        }
    }
    return indexes;
}

/// Each option's value and scope, by section.
using PipSections = std::map<std::string, std::map<std::string, std::pair<std::string, Scope>>>;

void read_pip_file(PipSections& sections, const std::string& file, Scope scope) {
    const auto ini =
        project::parse_ini(text::tidy_text(os::read_regular_file(file)), file, {.resolve = false});
    const auto shared = std::ranges::find(ini, "DEFAULT", &project::IniSection::name);
    for (const project::IniSection& section : ini) {
        for (const auto* const part : {shared == ini.end() ? &section : &*shared, &section}) {
            for (const project::IniOption& option : part->options) {
                sections[section.name][option_name(option.key)] = {option.value, scope};
            }
        }
    }
}

std::string user_config_folder(const os::Environment& variables) {
    const std::string named = os::value_in(variables, "XDG_CONFIG_HOME");
    return named.empty() ? os::value_in(variables, "HOME") + "/.config" : named;
}

Strings system_config_folders(const os::Environment& variables) {
    const std::string named = os::value_in(variables, "XDG_CONFIG_DIRS");
    return text::split(named.empty() ? "/etc/xdg" : named, ":");
}

/// The file that a path or a URL names; nothing if it is on another machine.
std::optional<std::string> local_file(const std::string& place) {
    const Url url(place);
    return url.scheme.empty() && !place.starts_with("file:") ? place : url.local_path();
}

/// A folder of archives may be large, so the status of each stands for its content.
void add_listing(Strings& fields, const std::string& place) {
    Strings files = {place};
    for (const os::DirectoryEntry& entry : os::list_directory(place)) {
        if (entry.type == os::FileType::regular) {
            files.push_back(path::join(place, entry.name));
        }
    }
    std::ranges::sort(files);
    for (const std::string& file : files) {
        if (const os::FileStatus status = os::status(file); status.type == os::FileType::regular) {
            fields.push_back(fmt::format("{} {} {} {}", file, status.size, status.modified_ns,
                                         status.changed_ns));
        }
    }
}

void add_content(Strings& fields, const std::string& file) {
    fields.push_back(store::digest_of(os::read_regular_file(file)));
    auto entries = os::list_directory(file);
    std::ranges::sort(entries, {}, &os::DirectoryEntry::name);
    for (const os::DirectoryEntry& entry : entries) {
        const bool is_linked_folder = entry.is_symlink && entry.type == os::FileType::directory;
        if (entry.name != ".git" && !is_linked_folder) {
            fields.push_back(entry.name);
            add_content(fields, path::join(file, entry.name));
        }
    }
}

/// What the URL or the path in a requirement leads to, if it has one.
void add_target_of(Strings& fields, const std::string& requirement) {
    for (const std::string& word : text::split(text::partition(requirement, ";").before)) {
        const std::size_t slash = word.find('/');
        if (slash == std::string::npos) {
            continue;
        }
        const std::string url = word.substr(word.rfind('@', slash) + 1);
        if (const auto file = local_file(url)) {
            add_content(fields, *file);
        } else if (Url(url).parameter("sha256").empty()) {
            fields.push_back(this_hour());
        }
    }
}

/// With the files that it includes, the variables that it uses, and the archives that it names.
void add_constraints(Strings& fields, const std::string& place, std::set<std::string>& seen) {
    const auto file = local_file(place);
    if (!file || !seen.insert(path::real(*file)).second) {
        fields.push_back(file ? "" : this_hour());
        return;
    }
    const std::string content = os::read_regular_file(*file);
    fields.push_back(content);
    for (const std::string& piece : text::split(content, "${")) {
        const std::string name(text::partition(piece, "}").before);
        fields.push_back(os::get_variable(name).value_or(""));
    }
    for (const std::string& line : standards::requirement_lines({content})) {
        const Strings words = text::split(text::replace(line, "=", " "));
        if (line.starts_with('-') && !words.empty()) {
            const bool is_joined = words.size() == 1 && line.size() > 2;
            const std::string operand = is_joined ? line.substr(2) : words.back();
            const std::string named = located(operand, path::dirname(*file));
            if (const auto folder = local_file(named); folder && os::is_directory(*folder)) {
                add_listing(fields, *folder);
            }
            add_constraints(fields, named, seen);
        } else {
            add_target_of(fields, line);
        }
    }
}

}  // namespace

std::string package_named_by(const std::string& requirement) {
    const std::string_view line = text::strip(requirement);
    return standards::canonical_name(line.substr(0, line.find_first_of(" <>=!~[(;@/")));
}

std::string this_hour() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::to_string(std::chrono::duration_cast<std::chrono::hours>(now).count());
}

std::string ToolSettings::value(std::string_view name) const { return os::value_in(options, name); }

Strings ToolSettings::list(std::string_view name) const { return text::split(value(name)); }

bool ToolSettings::is_on(std::string_view name) const {
    const std::string given = text::lower(value(name));
    const bool is_yes = text::is_among(given, {"y", "yes", "t", "true", "on", "1"});
    if (!is_yes && !text::is_among(given, {"", "n", "no", "f", "false", "off", "0"})) {
        throw Error(ErrorKind::usage, "the installer's setting " + std::string(name) +
                                          " must be true or false, not " + text::quoted(given));
    }
    return is_yes;
}

InstallerSettings::InstallerSettings(const interpreters::TargetPython& python,
                                     const settings::Settings& own, const std::string& source)
    : is_confined(own.sandbox),
      installer(own.installer.value_or("")),
      variables(os::current_environment()) {
    const std::string prefix = path::dirname(path::dirname(python.executable));
    const bool is_venv = os::exists(path::join(prefix, "pyvenv.cfg"));
    venv_pip_conf = path::join(
        is_venv ? prefix : path::dirname(path::dirname(path::real(python.executable))), "pip.conf");
    read_pip();
    read_uv_variables();
    read_uv(source);
}

void InstallerSettings::read_pip() {
    std::vector<std::pair<std::string, Scope>> files;
    for (const std::string& folder : system_config_folders(variables)) {
        files.emplace_back(folder + "/pip/pip.conf", Scope::user);
    }
    files.emplace_back("/etc/pip.conf", Scope::user);
    const std::string named = os::value_in(variables, "PIP_CONFIG_FILE");
    if (named.empty() || !os::exists(named)) {
        files.emplace_back(os::value_in(variables, "HOME") + "/.pip/pip.conf", Scope::user);
        files.emplace_back(user_config_folder(variables) + "/pip/pip.conf", Scope::user);
    }
    files.emplace_back(venv_pip_conf, Scope::project);
    files.emplace_back(named, Scope::user);

    // In each section the last file wins. An empty value unsets only what that section had.
    PipSections sections;
    for (const auto& [file, scope] : files) {
        if (named != "/dev/null") {
            read_pip_file(sections, file, scope);
        }
    }
    for (const auto& [name, value] : variables) {
        if (name.starts_with("PIP_")) {
            sections[":env:"][option_name(name.substr(4))] = {value, Scope::variable};
        }
    }
    for (const char* const section : {"global", "install", ":env:"}) {
        for (const auto& [key, given] : sections[section]) {
            const std::string name = key == "pypi-url"          ? "index-url"
                                     : key == "default-timeout" ? "timeout"
                                                                : key;
            if (!given.first.empty()) {
                pip.options[name] = given.first;
                note_scope(pip, name == "no-index" && !pip.is_on(name) ? "" : name, given.second);
            }
        }
    }
}

void InstallerSettings::read_uv_variables() {
    for (const auto& [variable, value] : variables) {
        if (!variable.starts_with("UV_") || value.empty()) {
            continue;
        }
        const std::string name = option_name(variable.substr(3));
        uv.options[name] = value;
        // uv has no variable for that.
        if (!is_about_indexes(name) || name == "no-index") {
            continue;
        }
        note_scope(uv, name, Scope::variable);
        for (const std::string& item :
             name == "find-links" ? text::split(value, ",") : text::split(value)) {
            const auto [label, rest, found] = text::partition(item, "=");
            const bool is_named = found && label.find_first_of(":/") == std::string_view::npos;
            const std::string place = is_named ? std::string(rest) : item;
            uv_indexes.push_back({std::string(is_named ? label : ""), place, located(place, ""),
                                  name == "find-links"});
        }
    }
}

void InstallerSettings::read_uv_file(const std::string& file, Scope scope) {
    const std::string content = os::read_regular_file(file);
    if (content.empty() || (file.ends_with("/pyproject.toml") && !text::contains(content, "uv"))) {
        return;
    }
    ConfigValue table;
    if (!file.ends_with("/pyproject.toml")) {
        table = project::parse_toml(text::tidy_text(content), file);
    } else {
        try {
            table = project::parse_toml(text::tidy_text(content), file)["tool"]["uv"];
        } catch (const Error&) {
            return;  // uv passes over it too.
        }
    }
    if (table.items.empty()) {
        return;
    }
    const std::string base = path::dirname(path::absolute(file));
    const std::string for_pip = read_uv_table(*this, table["pip"], base, scope);
    const std::string for_all = read_uv_table(*this, table, base, scope);
    uv.options["(files)"] += as_toml(table, "", base);
    if (scope == Scope::project && project_indexes.empty() && !(for_all + for_pip).empty()) {
        project_indexes = for_all + "[pip]\n" + for_pip;
    }
}

void InstallerSettings::read_uv(const std::string& source) {
    const std::string start = path::join(uv.value("working-dir"), uv.value("project"));
    uv_project = path::real(start.empty() ? "." : start);
    if (const std::string named = uv.value("config-file"); !named.empty()) {
        read_uv_file(named, Scope::user);
        return;
    }
    if (uv.is_on("no-config")) {
        return;
    }
    const std::string built = os::is_directory(source) ? path::real(source) : "";
    for (const std::string& first :
         {start.empty() && built != uv_project ? built : "", uv_project}) {
        // Which of these uv takes depends on its workspaces, so all of them count.
        for (std::string folder = first; folder.size() > 1; folder = path::dirname(folder)) {
            const bool had_indexes = !project_indexes.empty();
            read_uv_file(folder + "/uv.toml", Scope::project);
            read_uv_file(folder + "/pyproject.toml", Scope::project);
            if (!had_indexes && !project_indexes.empty()) {
                is_project_the_source = !built.empty() && (path::is_within(built, folder) ||
                                                           path::is_within(folder, built));
            }
        }
        if (!project_indexes.empty()) {
            uv_project = first;
            break;
        }
    }
    read_uv_file(user_config_folder(variables) + "/uv/uv.toml", Scope::user);
    for (const std::string& folder : system_config_folders(variables)) {
        read_uv_file(folder + "/uv/uv.toml", Scope::user);
    }
    read_uv_file("/etc/uv/uv.toml", Scope::user);
}

Strings InstallerSettings::build_constraints() const {
    Strings files = pip.list("build-constraint");
    extend(files, uv.list("build-constraint"));
    for (std::string& file : files) {
        file = located(file, "");
    }
    return files;
}

std::string InstallerSettings::digest(const Strings& requirements) const {
    Strings fields = {installer};
    Strings constraints = build_constraints();
    for (const ToolSettings* const tool : {&pip, &uv}) {
        for (const auto& [name, value] : tool->options) {
            if (!name.ends_with("cache-dir")) {
                extend(fields, {name, value});
            }
        }
        fields.push_back(fmt::format("{} {}", static_cast<int>(tool->names_index),
                                     static_cast<int>(tool->replaces_default)));
        for (const char* const name : {"constraint", "override", "exclude", "requirement"}) {
            extend(constraints, tool->list(name));
        }
    }
    Strings flat = pip.list("find-links");
    Strings simple = pip.list("index-url");
    extend(simple, pip.list("extra-index-url"));
    for (const UvIndex& index : uv_indexes) {
        (index.is_flat ? flat : simple).push_back(index.location);
    }
    std::set<std::string> seen;
    for (const std::string& file : constraints) {
        add_constraints(fields, file, seen);
    }
    for (const std::string& line : requirements) {
        add_target_of(fields, line);
        for (const std::string& index : simple) {
            flat.push_back(path::join(index, package_named_by(line)));
        }
    }
    for (const std::string& place : flat) {
        if (const auto folder = local_file(place)) {
            add_listing(fields, *folder);
        }
    }
    return store::digest_of_fields(fields);
}

}  // namespace pyext::sources
