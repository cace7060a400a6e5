#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "project/config/config_value.hpp"

/// Describes what a TOML value may be, and checks a value against that.
namespace pyext::project::schema {

/// Throws an `Error` that says what is wrong with a text or a key.
using Format = void (*)(std::string_view text);

struct Constraint {
    ConfigValue::Kind kind = ConfigValue::Kind::none;  ///< `none` for a choice.
    Format format = nullptr;                           ///< Of a text, or of a mapping's keys.
    /// A choice's alternatives, a record's fields, or the one rule for a list's or mapping's items.
    std::vector<Constraint> parts;
    bool is_record = false;
    bool allows_other_keys = false;
    Strings needs_one_of;  ///< Keys of a record, at least one of which must be there.

    std::string key;  ///< Of a record's field.
    bool is_required = false;

    [[nodiscard]] Constraint with_one_of(Strings keys) const;
    [[nodiscard]] Constraint with_other_keys() const;
};

[[nodiscard]] Constraint boolean();
[[nodiscard]] Constraint string(Format format = nullptr);
[[nodiscard]] Constraint list_of(Constraint item);
/// A table whose keys the user chooses.
[[nodiscard]] Constraint mapping(Format key_format, Constraint item);
/// A table with the keys given by `field` and `required`.
[[nodiscard]] Constraint record(std::vector<Constraint> fields);
[[nodiscard]] Constraint field(std::string key, Constraint rule);
[[nodiscard]] Constraint required(std::string key, Constraint rule);
/// One of two rules for different kinds of value.
[[nodiscard]] Constraint either(Constraint first, Constraint second);

/// Throws the `Error` for a fault in `value`, whose dotted name in `file` is `name`.
[[noreturn]] void reject(std::string_view file, const ConfigValue& value, std::string_view name,
                         std::string_view problem, std::string_view hint = {});

/// Rejects the first part of `value` that breaks `rule`.
void check(const Constraint& rule, const ConfigValue& value, const std::string& name,
           std::string_view file);

}  // namespace pyext::project::schema
