#include "project/setup_cfg/setup_cfg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "os/error.hpp"
#include "project/config/config_error.hpp"
#include "project/config/ini.hpp"
#include "project/setup_cfg/cfg_syntax.hpp"
#include "standards/lexical.hpp"

namespace pyext::project {
namespace {

enum class Static : bool { no, yes };

struct CfgKey {
    std::string_view section;
    std::string_view key;  ///< "*" for every key of a section whose keys the user chooses.
    cfg_syntax::Syntax syntax;
    Static is_static = Static::no;
};

constexpr std::string_view find_section = "options.packages.find";

/// setuptools does not split `requires`, and then takes each character for a name. That fails
/// unless all are letters, and only where it fails is the value read as the list that it is.
CfgValue requires_syntax(const CfgOption& option, ConfigContext& context) {
    if (!std::ranges::all_of(option.value, [](char c) { return text::is_alpha(c) || c == '_'; })) {
        return cfg_syntax::list(option, context);
    }
    if (option.value.size() > 1) {
        context.warn("each letter is taken as a name; use install_requires in [options]");
    }
    return {ConfigValue::of_text(option.value)};
}

constexpr auto cfg_keys = std::to_array<CfgKey>({
    {"metadata", "author", cfg_syntax::plain, Static::yes},
    {"metadata", "author_email", cfg_syntax::plain, Static::yes},
    {"metadata", "classifiers", cfg_syntax::list_or_file, Static::yes},
    {"metadata", "description", cfg_syntax::text_or_file, Static::yes},
    {"metadata", "keywords", cfg_syntax::list, Static::yes},
    {"metadata", "license", cfg_syntax::license, Static::yes},
    {"metadata", "license_files", cfg_syntax::list, Static::yes},
    {"metadata", "long_description", cfg_syntax::text_or_file, Static::yes},
    {"metadata", "long_description_content_type", cfg_syntax::plain, Static::yes},
    {"metadata", "maintainer", cfg_syntax::plain, Static::yes},
    {"metadata", "maintainer_email", cfg_syntax::plain, Static::yes},
    {"metadata", "name", cfg_syntax::plain},
    {"metadata", "obsoletes", cfg_syntax::list, Static::yes},
    {"metadata", "platforms", cfg_syntax::list, Static::yes},
    {"metadata", "project_urls", cfg_syntax::mapping, Static::yes},
    {"metadata", "provides", cfg_syntax::list, Static::yes},
    {"metadata", "requires", requires_syntax},
    {"metadata", "url", cfg_syntax::plain, Static::yes},
    {"metadata", "version", cfg_syntax::version},
    {"options", "cmdclass", cfg_syntax::commands},
    {"options", "dependency_links", cfg_syntax::list},
    {"options", "eager_resources", cfg_syntax::list},
    {"options", "entry_points", cfg_syntax::text_or_file},
    {"options", "include_package_data", cfg_syntax::boolean},
    {"options", "install_requires", cfg_syntax::requirements},
    {"options", "namespace_packages", cfg_syntax::namespace_packages},
    {"options", "package_dir", cfg_syntax::mapping},
    {"options", "packages", cfg_syntax::packages},
    {"options", "py_modules", cfg_syntax::list},
    {"options", "python_requires", cfg_syntax::specifiers},
    {"options", "scripts", cfg_syntax::list},
    {"options", "setup_requires", cfg_syntax::semicolon_list},
    {"options", "zip_safe", cfg_syntax::boolean},
    {"options.data_files", "*", cfg_syntax::data_patterns},
    {"options.entry_points", "*", cfg_syntax::list},
    {"options.exclude_package_data", "*", cfg_syntax::list},
    {"options.extras_require", "*", cfg_syntax::requirements},
    {"options.package_data", "*", cfg_syntax::list},
    {find_section, "exclude", cfg_syntax::list},
    {find_section, "include", cfg_syntax::list},
    {find_section, "where", cfg_syntax::list},
});

/// The names that pbr and d2to1 gave to keys of [metadata].
constexpr auto metadata_aliases = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"classifier", "classifiers"},
    {"home_page", "url"},
    {"platform", "platforms"},
    {"summary", "description"},
});

const CfgKey* find_cfg_key(std::string_view section, std::string_view key) {
    const auto* const found = std::ranges::find_if(cfg_keys, [&](const CfgKey& row) {
        return row.section == section && (row.key == key || row.key == "*");
    });
    return found == cfg_keys.end() ? nullptr : found;
}

Strings declarative_sections() {
    Strings names;
    for (const CfgKey& row : cfg_keys) {
        if (names.empty() || names.back() != row.section) {
            names.emplace_back(row.section);
        }
    }
    return names;
}

int line_of(const CfgOption& option) {
    return ini_line_of(option.file, option.section, option.key);
}

std::string about(const CfgOption& option, const std::string& message) {
    const std::string label = text::printable(standards::shortened(option.key)) + ": ";
    return fmt::format("[{}] {}{}", option.section, message.starts_with(label) ? "" : label,
                       message);
}

Error placed(const CfgOption& option, const Error& error) {
    const ErrorKind kind = error.kind() == ErrorKind::value ? ErrorKind::value : ErrorKind::option;
    return Error(kind, about(option, error.what())).at(option.file, line_of(option));
}

/// Requirements drop their own comments, prose may have a '#', and a boolean has a better warning.
void check_for_inline_comment(const CfgKey& row, std::string_view value, ConfigContext& context) {
    const auto exempt = {cfg_syntax::requirements, cfg_syntax::semicolon_list,
                         cfg_syntax::text_or_file, cfg_syntax::boolean};
    if (std::ranges::find(exempt, row.syntax) == exempt.end() &&
        (text::contains(value, " # ") || text::contains(value, " ; "))) {
        context.warn(
            "what follows '#' or ';' is part of the value: a comment needs a line of its own");
    }
}

[[noreturn]] void reject_section(std::string_view section, const std::vector<CfgOption>& options) {
    Error error(ErrorKind::option, fmt::format("there is no section [{}]",
                                               text::printable(standards::shortened(section))));
    if (const auto near = text::nearest(section, declarative_sections())) {
        error = error.with_hint(fmt::format("did you mean [{}]?", *near));
    }
    const std::string file = options.empty() ? "setup.cfg" : options.front().file;
    throw error.at(file, ini_line_of(file, section, ""));
}

}  // namespace

std::string cfg_attribute(std::string_view section, std::string_view key) {
    for (const auto& [alias, attribute] : metadata_aliases) {
        if (section == "metadata" && key == alias) {
            return std::string(attribute);
        }
    }
    return std::string(key);
}

CfgValue convert_cfg_option(const CfgOption& option, ConfigContext& context) {
    const CfgKey* const row =
        find_cfg_key(option.section, cfg_attribute(option.section, option.key));
    if (row == nullptr) {
        return cfg_syntax::plain(option, context);
    }
    try {
        const std::size_t earlier_notices = context.notices.size();
        check_for_inline_comment(*row, option.value, context);
        CfgValue converted = row->syntax(option, context);
        converted.value.is_static = converted.value.is_static || row->is_static == Static::yes;
        if (context.notices.size() > earlier_notices) {
            const int line = line_of(option);
            for (Notice& notice : std::span(context.notices).subspan(earlier_notices)) {
                notice = {notice.kind, about(option, notice.text), option.file, line};
            }
        }
        return converted;
    } catch (const ConfigError& error) {
        throw ConfigError(error.fault(), placed(option, error));
    } catch (const Error& error) {
        throw placed(option, error);
    }
}

ConfigValue convert_cfg_section(std::string_view section, const std::vector<CfgOption>& options,
                                ConfigContext& context) {
    if (!text::is_among(section, declarative_sections())) {
        reject_section(section, options);
    }
    ConfigValue table = ConfigValue::empty(ConfigValue::Kind::table);
    table.is_static = section == "options.extras_require";
    for (const CfgOption& option : options) {
        if (find_cfg_key(section, option.key) == nullptr) {
            continue;
        }
        ConfigValue value = convert_cfg_option(option, context).value;
        if (section == find_section && value.items.empty()) {
            continue;
        }
        if (section == find_section && option.key == "where") {
            value.items.resize(1);
        }
        table.add(option.key, std::move(value));
    }
    return table;
}

std::string modern_cfg_key(std::string_view section, std::string_view key) {
    if (find_cfg_key(section, "*") != nullptr) {
        return std::string(key);
    }
    return text::replace(text::lower(key), "-", "_");
}

void check_cfg_section_name(std::string_view section, ConfigContext& context) {
    const std::string tidy = text::lower(text::strip(section));
    if (tidy != section && text::is_among(tidy, declarative_sections())) {
        context.warn(fmt::format("the section [{}] is ignored: its name is spelled [{}]",
                                 text::printable(section), tidy),
                     "setup.cfg", ini_line_of("setup.cfg", section, ""));
    }
}

}  // namespace pyext::project
