#include "project/config/config_value.hpp"

#include <algorithm>

namespace pyext::project {

ConfigValue ConfigValue::empty(Kind kind) {
    ConfigValue value;
    value.kind = kind;
    return value;
}

ConfigValue ConfigValue::of_boolean(bool truth) {
    ConfigValue value = empty(Kind::boolean);
    value.truth = truth;
    return value;
}

ConfigValue ConfigValue::of_text(std::string_view content) {
    ConfigValue value = empty(Kind::text);
    value.text = content;
    return value;
}

ConfigValue ConfigValue::of_texts(const Strings& contents) {
    ConfigValue value = empty(Kind::list);
    value.items.reserve(contents.size());
    for (const std::string& content : contents) {
        value.items.push_back(of_text(content));
    }
    return value;
}

ConfigValue ConfigValue::as_static() const {
    ConfigValue copy = *this;
    copy.is_static = true;
    return copy;
}

const ConfigValue& ConfigValue::operator[](std::string_view name) const {
    static const ConfigValue absent;
    if (kind != Kind::table) {
        return absent;
    }
    const auto found = std::ranges::find(items, name, &ConfigValue::key);
    return found == items.end() ? absent : *found;
}

void ConfigValue::add(std::string_view name, ConfigValue value) {
    value.key = name;
    items.push_back(std::move(value));
}

void ConfigValue::set(std::string_view name, ConfigValue value) {
    const auto found = std::ranges::find(items, name, &ConfigValue::key);
    value.key = name;
    (found == items.end() ? items.emplace_back() : *found) = std::move(value);
}

Strings ConfigValue::texts() const {
    if (kind == Kind::text) {
        return {text};
    }
    Strings contents;
    for (const ConfigValue& item : items) {
        contents.push_back(item.text);
    }
    return contents;
}

}  // namespace pyext::project
