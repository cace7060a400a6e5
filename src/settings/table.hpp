#pragma once

#include <span>
#include <variant>

#include "settings/settings.hpp"

/// Each setting is a row of one table, and is at once a flag (`--no-cache`), a variable
/// (`PYEXT_NO_CACHE`) and a PEP 517 config setting (`no-cache`).
namespace pyext::settings {

/// How a value is spelled.
enum class Kind : std::uint8_t {
    flag,      ///< 1, true, yes or on; 0, false, no or off.
    count,     ///< A whole number, 1 or more.
    level,     ///< Of compression: 0 to 12, or "stored".
    size,      ///< "512M", "4G", "4GiB" or "4gb". A bare number counts mebibytes.
    duration,  ///< "90", "90s", "30m" or "2h".
    text,      ///< Anything.
    path,      ///< Made absolute when it is read, since scripts change folder.
    choice,    ///< One of the words in `value_name`, or a flag's value.
    paths,     ///< Repeatable; separated by colons in the variable.
    names,     ///< The same, not made absolute.
    url,       ///< An `http`, `https` or `s3` URL, or a folder, which is made absolute.
};

using Field = std::variant<Flag Settings::*, std::optional<std::string> Settings::*,
                           std::optional<unsigned> Settings::*, Strings Settings::*,
                           std::optional<std::uint64_t> Settings::*,
                           std::optional<std::chrono::seconds> Settings::*,
                           Choice<Host> Settings::*, Choice<SandboxBackend> Settings::*>;

struct Setting {
    std::string_view name;
    Field field;
    Kind kind;
    std::string_view value_name;  ///< Shown in help.
    std::string_view help;
    /// A project can supply config settings, so those that govern the sandbox are not among them.
    bool is_config_setting = true;
    char short_name = '\0';

    [[nodiscard]] std::string variable() const;
    [[nodiscard]] bool is_repeatable() const { return kind == Kind::paths || kind == Kind::names; }

    /// As one use of the flag. Throws `ErrorKind::usage`.
    void set(Settings& settings, std::string_view value) const;
    /// As its variable has it; empty if it is not given.
    [[nodiscard]] std::string spelled(const Settings& settings) const;
};

[[nodiscard]] std::span<const Setting> table();
/// Null if there is no such row.
[[nodiscard]] const Setting* find(std::string_view name);
/// The title of the group of rows that this one is the first of; else empty.
[[nodiscard]] std::string_view group_starting_at(std::string_view name);

}  // namespace pyext::settings
