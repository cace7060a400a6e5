#include "project/pyproject/toml_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "os/error.hpp"
#include "project/config/config_error.hpp"
#include "project/pyproject/toml_library.hpp"

namespace pyext::project {
namespace {

using Kind = ConfigValue::Kind;

Error nesting_error(std::string_view file, int line) {
    return Error(ErrorKind::invalid_config,
                 fmt::format("tables and arrays nest more than {} deep", max_toml_nesting))
        .at(file, line);
}

/// The length of the string or comment that `source` starts with, or 0.
std::size_t opaque_length(std::string_view source) {
    if (source.starts_with('#')) {
        return std::min(source.find('\n'), source.size());
    }
    const char quote = source.front();
    if (quote != '"' && quote != '\'') {
        return 0;
    }
    const std::string triple(3, quote);
    const std::string_view fence = source.substr(0, source.starts_with(triple) ? 3 : 1);
    std::size_t end = fence.size();
    while (end < source.size() && !source.substr(end).starts_with(fence)) {
        end += quote == '"' && source[end] == '\\' ? 2 : 1;
    }
    // A multi-line string may end in quotes of its own.
    end = fence.size() == 1 ? end + 1 : source.find_first_not_of(quote, end);
    return std::min(end, source.size());
}

/// toml++ recurses once for each part of a dotted key, and sets no limit on their number.
void check_dotted_keys(std::string_view source, std::string_view file) {
    std::size_t dots = 0;
    for (std::size_t at = 0; at < source.size();) {
        const char c = source[at];
        if (c == '\n' || c == ',' || c == '=') {
            dots = 0;
        }
        if (c == '.' && ++dots > max_toml_nesting) {
            const auto line = std::ranges::count(source.substr(0, at), '\n') + 1;
            throw nesting_error(file, static_cast<int>(line));
        }
        at += std::max<std::size_t>(opaque_length(source.substr(at)), 1);
    }
}

ConfigValue spelled(Kind kind, std::string spelling) {
    ConfigValue value = ConfigValue::empty(kind);
    value.text = std::move(spelling);
    return value;
}

std::string iso_date(const toml::date& date) {
    return fmt::format("{:04}-{:02}-{:02}", date.year, date.month, date.day);
}

std::string iso_time(const toml::time& time) {
    constexpr unsigned nanoseconds_per_microsecond = 1000;
    return fmt::format("{:02}:{:02}:{:02}.{:06}", time.hour, time.minute, time.second,
                       time.nanosecond / nanoseconds_per_microsecond);
}

std::string iso_date_time(const toml::date_time& moment) {
    constexpr int minutes_per_hour = 60;
    std::string spelling = iso_date(moment.date) + "T" + iso_time(moment.time);
    if (moment.offset) {
        const int minutes = std::abs(moment.offset->minutes);
        spelling += fmt::format("{}{:02}:{:02}", moment.offset->minutes < 0 ? '-' : '+',
                                minutes / minutes_per_hour, minutes % minutes_per_hour);
    }
    return spelling;
}

ConfigValue from_scalar(const toml::node& node) {
    if (const auto* value = node.as_string()) {
        return ConfigValue::of_text(**value);
    }
    if (const auto* value = node.as_boolean()) {
        return ConfigValue::of_boolean(**value);
    }
    if (const auto* value = node.as_integer()) {
        return spelled(Kind::integer, std::to_string(**value));
    }
    if (const auto* value = node.as_floating_point()) {
        return spelled(Kind::real, fmt::format("{}", **value));
    }
    if (const auto* value = node.as_date()) {
        return spelled(Kind::date, iso_date(**value));
    }
    if (const auto* value = node.as_time()) {
        return spelled(Kind::time, iso_time(**value));
    }
    return spelled(Kind::date_time, iso_date_time(**node.as_date_time()));
}

/// toml++ sorts a table by key, but records where each key stood.
auto members_in_file_order(const toml::table& table) {
    std::vector<std::pair<const toml::key*, const toml::node*>> members;
    for (const auto& [key, node] : table) {
        members.emplace_back(&key, &node);
    }
    std::ranges::sort(members, {}, [](const auto& member) {
        const toml::source_position start = member.first->source().begin;
        return std::pair(start.line, start.column);
    });
    return members;
}

ConfigValue from_node(const toml::node& node, std::string_view file, std::size_t depth) {
    const int line = static_cast<int>(node.source().begin.line);
    if (depth > max_toml_nesting) {
        throw nesting_error(file, line);
    }
    ConfigValue value;
    if (const auto* table = node.as_table()) {
        value.kind = Kind::table;
        for (const auto& [key, member] : members_in_file_order(*table)) {
            value.add(key->str(), from_node(*member, file, depth + 1));
        }
    } else if (const auto* array = node.as_array()) {
        value.kind = Kind::list;
        for (const toml::node& item : *array) {
            value.items.push_back(from_node(item, file, depth + 1));
        }
    } else {
        value = from_scalar(node);
    }
    value.line = line;
    return value;
}

}  // namespace

ConfigValue parse_toml(std::string_view source, std::string_view file) {
    check_dotted_keys(source, file);
    try {
        return from_node(toml::parse(source), file, 0);
    } catch (const toml::parse_error& error) {
        throw ConfigError(
            ConfigFault::toml_syntax,
            Error(ErrorKind::value, "invalid TOML: " + text::printable(error.description()))
                .at(file, static_cast<int>(error.source().begin.line)));
    }
}

}  // namespace pyext::project
