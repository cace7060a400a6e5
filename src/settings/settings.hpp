#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "os/text.hpp"

/// pyext's own options. Each is a row of one table, and is at once a flag (`--no-cache`), a
/// variable (`PYEXT_NO_CACHE`) and a PEP 517 config setting (`no-cache`). Flags and config settings
/// are stored into the variables, so the engine and every child read them from one place.
namespace pyext::settings {

enum class Kind : std::uint8_t {
    flag,    ///< 1, true, yes or on; 0, false, no or off.
    count,   ///< A whole number, 1 or more.
    text,    ///< Anything.
    path,    ///< Made absolute when stored, since scripts change folder.
    choice,  ///< `--name` or `--name=WORD`; one of the words in `value_name`, or a flag's value.
    paths,   ///< Repeatable; separated by colons in the variable.
    names,   ///< The same, not made absolute.
};

struct Setting {
    std::string_view name;
    Kind kind;
    std::string_view value_name;  ///< Shown in help.
    std::string_view help;
    /// A project can supply config settings, so those that govern the sandbox are not among them.
    bool is_config_setting = true;
    char short_name = '\0';
};

[[nodiscard]] std::span<const Setting> table();
/// Null if there is no such row.
[[nodiscard]] const Setting* find(std::string_view name);
[[nodiscard]] std::string variable_name(const Setting& setting);

/// The variable's new content once `value` is given. Throws `ErrorKind::usage` if it is invalid.
[[nodiscard]] std::string encode(const Setting& setting, std::string_view value);
/// Sets the variable to `encode(setting, value)`.
void store(const Setting& setting, std::string_view value);
/// Checks every variable that is set, and makes its paths absolute.
void check_variables();

/// Readers. An empty variable is unset; an invalid one throws `ErrorKind::usage`.
[[nodiscard]] std::optional<std::string> value(std::string_view name);
/// For flags, and for choices: whether it is anything but off.
[[nodiscard]] bool enabled(std::string_view name);
[[nodiscard]] std::optional<unsigned> count(std::string_view name);
[[nodiscard]] Strings list(std::string_view name);

/// `PYEXT_CACHE_DIR`, else `pyext` in the user's cache folder; nothing if there is no home.
[[nodiscard]] std::optional<std::string> cache_directory();

}  // namespace pyext::settings
