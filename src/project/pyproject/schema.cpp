#include "project/pyproject/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "os/error.hpp"

namespace pyext::project::schema {
namespace {

using Kind = ConfigValue::Kind;

std::string kind_name(Kind kind) {
    switch (kind) {
        case Kind::boolean:
            return "true or false";
        case Kind::text:
            return "a string";
        case Kind::list:
            return "an array";
        case Kind::table:
            return "a table";
        case Kind::integer:
        case Kind::real:
            return "a number";
        case Kind::none:
            return "nothing";
        default:
            return "a date or time";
    }
}

Constraint rule_of(Kind kind, Format format, std::vector<Constraint> parts) {
    Constraint rule;
    rule.kind = kind;
    rule.format = format;
    rule.parts = std::move(parts);
    return rule;
}

std::string member_name(const std::string& table, const std::string& key) {
    const bool is_bare = !key.empty() && std::ranges::all_of(key, [](char c) {
        return text::is_alnum(c) || c == '-' || c == '_';
    });
    return table + "." + (is_bare ? key : text::quoted(key));
}

void check_format(Format format, std::string_view content, const ConfigValue& value,
                  const std::string& name, std::string_view file) {
    try {
        if (format != nullptr) {
            format(content);
        }
    } catch (const Error& error) {
        reject(file, value, name, error.what());
    }
}

void check_record(const Constraint& rule, const ConfigValue& table, const std::string& name,
                  std::string_view file) {
    Strings keys;
    for (const Constraint& known : rule.parts) {
        keys.push_back(known.key);
    }
    for (const ConfigValue& member : table.items) {
        const auto known = std::ranges::find(rule.parts, member.key, &Constraint::key);
        if (known != rule.parts.end()) {
            check(*known, member, member_name(name, member.key), file);
        } else if (!rule.allows_other_keys) {
            const auto near = text::nearest(member.key, keys);
            reject(file, member, member_name(name, member.key), "there is no such key",
                   near ? fmt::format("did you mean '{}'?", *near)
                        : "the keys are " + text::join(keys, ", "));
        }
    }
    for (const Constraint& known : rule.parts) {
        if (known.is_required && !table.has(known.key)) {
            reject(file, table, name, fmt::format("the key '{}' is missing", known.key));
        }
    }
    const auto is_given = [&](const std::string& key) { return table.has(key); };
    if (!rule.needs_one_of.empty() && std::ranges::none_of(rule.needs_one_of, is_given)) {
        reject(file, table, name,
               fmt::format("needs '{}'", text::join(rule.needs_one_of, "' or '")));
    }
}

const Constraint& rule_for_kind(const Constraint& rule, const ConfigValue& value,
                                const std::string& name, std::string_view file) {
    const bool is_choice = rule.kind == Kind::none;
    Strings expected;
    for (const Constraint& candidate : is_choice ? std::span(rule.parts) : std::span(&rule, 1)) {
        if (candidate.kind == value.kind) {
            return candidate;
        }
        expected.push_back(kind_name(candidate.kind));
    }
    reject(file, value, name,
           fmt::format("must be {}, not {}", text::join(expected, " or "), kind_name(value.kind)));
}

}  // namespace

Constraint Constraint::with_one_of(Strings keys) const {
    Constraint copy = *this;
    copy.needs_one_of = std::move(keys);
    return copy;
}

Constraint Constraint::with_other_keys() const {
    Constraint copy = *this;
    copy.allows_other_keys = true;
    return copy;
}

Constraint boolean() { return rule_of(Kind::boolean, nullptr, {}); }

Constraint string(Format format) { return rule_of(Kind::text, format, {}); }

Constraint list_of(Constraint item) { return rule_of(Kind::list, nullptr, {std::move(item)}); }

Constraint mapping(Format key_format, Constraint item) {
    return rule_of(Kind::table, key_format, {std::move(item)});
}

Constraint record(std::vector<Constraint> fields) {
    Constraint rule = rule_of(Kind::table, nullptr, std::move(fields));
    rule.is_record = true;
    return rule;
}

Constraint field(std::string key, Constraint rule) {
    rule.key = std::move(key);
    return rule;
}

Constraint required(std::string key, Constraint rule) {
    rule.is_required = true;
    return field(std::move(key), std::move(rule));
}

Constraint either(Constraint first, Constraint second) {
    return rule_of(Kind::none, nullptr, {std::move(first), std::move(second)});
}

void reject(std::string_view file, const ConfigValue& value, std::string_view name,
            std::string_view problem, std::string_view hint) {
    throw Error(ErrorKind::value, fmt::format("{}: {}", name, problem))
        .at(file, value.line)
        .with_hint(std::string(hint));
}

void check(const Constraint& rule, const ConfigValue& value, const std::string& name,
           std::string_view file) {
    const Constraint& fitting = rule_for_kind(rule, value, name, file);
    if (fitting.is_record) {
        check_record(fitting, value, name, file);
    } else if (value.kind == Kind::text) {
        check_format(fitting.format, value.text, value, name, file);
    } else if (value.kind == Kind::table) {
        for (const ConfigValue& member : value.items) {
            check_format(fitting.format, member.key, member, name, file);
            check(fitting.parts.front(), member, member_name(name, member.key), file);
        }
    } else {
        for (const ConfigValue& item : value.items) {
            check(fitting.parts.front(), item, name, file);
        }
    }
}

}  // namespace pyext::project::schema
