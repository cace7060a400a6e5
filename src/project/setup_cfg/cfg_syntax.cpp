#include "project/setup_cfg/cfg_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "os/error.hpp"
#include "project/config/config_error.hpp"
#include "project/config/config_files.hpp"
#include "project/config/repairs.hpp"
#include "standards/lexical.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"

namespace pyext::project::cfg_syntax {
namespace {

/// Directives count in lower case only. Another case is nearly always a slip, so it gets a warning.
bool has_directive(const CfgOption& option, std::string_view directive, ConfigContext& context) {
    if (option.value.starts_with(directive)) {
        return true;
    }
    if (text::lower(option.value.substr(0, directive.size())) == directive) {
        context.warn(fmt::format("{} is taken as plain text: the directive is spelled '{}'",
                                 standards::excerpt(option.value), directive));
    }
    return false;
}

/// On a single line, a semicolon separates requirements, so it cannot also start a marker.
void check_marker_is_not_split(const Strings& items, ConfigContext& context) {
    const auto variables = standards::environment_variables();
    if (items.size() != 2 || std::ranges::none_of(variables, [&](std::string_view variable) {
            return items[1].starts_with(variable);
        })) {
        return;
    }
    const std::string problem =
        fmt::format("the marker {} counts as a second requirement", standards::excerpt(items[1]));
    const std::string hint = "start the requirement on an indented line of its own, below the key";
    try {
        if (std::ranges::count(variables, standards::Requirement::parse(items[1]).name) != 0) {
            context.deprecate(problem + "; " + hint);
        }
    } catch (const Error&) {
        throw ConfigError(ConfigFault::requirement,
                          Error(ErrorKind::value, problem).with_hint(hint));
    }
}

bool is_usable_version(std::string_view version) {
    try {
        return !standards::safe_version(version).empty();
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

Strings list_items(std::string_view value, std::string_view separator) {
    Strings items;
    for (const std::string& piece :
         text::contains(value, "\n") ? text::splitlines(value) : text::split(value, separator)) {
        if (const auto item = text::strip(piece); !item.empty()) {
            items.emplace_back(item);
        }
    }
    return items;
}

CfgValue plain(const CfgOption& option, ConfigContext& /*context*/) {
    return {ConfigValue::of_text(option.value)};
}

CfgValue boolean(const CfgOption& option, ConfigContext& context) {
    const std::string word = text::lower(option.value);
    const bool truth = text::is_among(word, {"1", "true", "yes"});
    if (!truth && !text::is_among(word, {"0", "false", "no", "off", ""})) {
        context.warn(standards::excerpt(option.value) +
                     " counts as false: only 'true', 'yes' and '1' count as true");
    }
    return {ConfigValue::of_boolean(truth)};
}

CfgValue list(const CfgOption& option, ConfigContext& /*context*/) {
    return {ConfigValue::of_texts(list_items(option.value))};
}

CfgValue semicolon_list(const CfgOption& option, ConfigContext& /*context*/) {
    return {ConfigValue::of_texts(list_items(option.value, ";"))};
}

CfgValue mapping(const CfgOption& option, ConfigContext& /*context*/) {
    ConfigValue table = ConfigValue::empty(ConfigValue::Kind::table);
    for (const std::string& item : list_items(option.value)) {
        const auto pair = text::partition(item, "=");
        if (!pair.found) {
            throw Error(ErrorKind::option,
                        "expected 'name = value', not " + standards::excerpt(item));
        }
        // A repeated name is settled when the table becomes a dict: the last value wins.
        table.add(text::strip(pair.before), ConfigValue::of_text(text::strip(pair.after)));
    }
    return {table};
}

CfgValue text_or_file(const CfgOption& option, ConfigContext& context) {
    if (!has_directive(option, "file:", context)) {
        return plain(option, context);
    }
    Strings files = text::split(text::partition(option.value, ":").after, ",");
    for (std::string& file : files) {
        file = std::string(text::strip(file));
    }
    const auto limit = option.key == "long_description" ? SizeLimit::prose : SizeLimit::parsed;
    return {ConfigValue::of_text(read_referenced_files(files, context, limit))};
}

CfgValue list_or_file(const CfgOption& option, ConfigContext& context) {
    return {ConfigValue::of_texts(list_items(text_or_file(option, context).value.text))};
}

CfgValue license(const CfgOption& option, ConfigContext& context) {
    if (option.value.starts_with("file:")) {
        throw Error(ErrorKind::value, "this key takes a licence's name, and no 'file:'")
            .with_hint("list the file under license_files");
    }
    return plain(option, context);
}

CfgValue version(const CfgOption& option, ConfigContext& context) {
    if (has_directive(option, "attr:", context)) {
        return {ConfigValue::of_text(text::partition(option.value, ":").after),
                CfgDirective::read_version};
    }
    const std::string written(text::strip(text_or_file(option, context).value.text));
    const bool is_from_file = option.value.starts_with("file:");
    if (!is_from_file && (written.empty() || is_usable_version(written))) {
        return plain(option, context);
    }
    try {
        return {ConfigValue::of_text(accept_version(option.key, written, context))};
    } catch (const Error& error) {
        if (is_from_file) {
            throw Error(ErrorKind::option, error.message());
        }
        // A script or pyproject.toml may yet replace a placeholder. Otherwise egg_info refuses it.
        context.warn(error.message());
        return plain(option, context);
    }
}

CfgValue requirements(const CfgOption& option, ConfigContext& context) {
    const std::string content = text_or_file(option, context).value.text;
    Strings items = list_items(content, ";");
    count_entries(items, context);
    if (!text::contains(content, "\n")) {
        check_marker_is_not_split(items, context);
    }
    std::erase_if(items, [](const std::string& item) { return item.starts_with('#'); });
    ConfigContext repairs;
    const Strings accepted = accept_requirements(option.key, items, repairs);
    context.notices.insert(context.notices.end(), repairs.notices.begin(), repairs.notices.end());
    // read_configuration() shows requirements as they were written.
    return {ConfigValue::of_texts(repairs.notices.empty() ? items : accepted).as_static()};
}

CfgValue specifiers(const CfgOption& option, ConfigContext& context) {
    return {ConfigValue::of_text(accept_specifiers(option.key, option.value, context)),
            CfgDirective::make_specifier_set};
}

CfgValue packages(const CfgOption& option, ConfigContext& context) {
    const std::string_view value = text::strip(option.value);
    if (value == "find:") {
        return {{}, CfgDirective::find_packages};
    }
    if (value == "find_namespace:") {
        return {{}, CfgDirective::find_namespace_packages};
    }
    if (text::contains(value, ":") && text::lower(value).starts_with("find")) {
        throw Error(ErrorKind::option, standards::excerpt(value) + " is no list of packages")
            .with_hint(
                "write 'find:' or 'find_namespace:', in lower case and with nothing after it");
    }
    return list(option, context);
}

CfgValue namespace_packages(const CfgOption& option, ConfigContext& context) {
    context.deprecate("implicit namespace packages (PEP 420) have replaced this key");
    return list(option, context);
}

CfgValue commands(const CfgOption& option, ConfigContext& context) {
    return {mapping(option, context).value, CfgDirective::load_commands};
}

CfgValue data_patterns(const CfgOption& option, ConfigContext& context) {
    return {ConfigValue::of_texts(expand_data_patterns(list_items(option.value), context.root))};
}

}  // namespace pyext::project::cfg_syntax
