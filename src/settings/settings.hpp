#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "os/environment.hpp"
#include "os/text.hpp"

/// pyext's own options. Each is a row of one table, and is at once a flag (`--no-cache`), a
/// variable (`PYEXT_NO_CACHE`) and a PEP 517 config setting (`no-cache`).
namespace pyext::settings {

enum class Kind : std::uint8_t {
    flag,    ///< 1, true, yes or on; 0, false, no or off.
    count,   ///< A whole number, 1 or more.
    text,    ///< Anything.
    path,    ///< Made absolute when it is read, since scripts change folder.
    choice,  ///< `--name` or `--name=WORD`; one of the words in `value_name`, or a flag's value.
    paths,   ///< Repeatable; separated by colons in the variable.
    names,   ///< The same, not made absolute.
    url,     ///< An `http`, `https` or `s3` URL, or a folder, which is made absolute.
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

/// A URL as it may be shown: without a user, a password or a query.
[[nodiscard]] std::string without_password(std::string_view url);

/// The options of one run or one hook. They are read once and passed on, since a script may change
/// its variables at will. Every value in here is valid.
class Settings {
public:
    Settings() = default;
    /// From `variables`, of which an empty one is unset. What is `given` wins, or for a repeatable
    /// option is added. Throws `ErrorKind::usage` for an invalid value.
    explicit Settings(const os::Environment& variables, const Settings& given = {});

    /// As one use of the flag. Throws `ErrorKind::usage`.
    void set(std::string_view name, std::string_view value);

    [[nodiscard]] std::optional<std::string> value(std::string_view name) const;
    /// For flags, and for choices: whether it is anything but off.
    [[nodiscard]] bool enabled(std::string_view name) const;
    [[nodiscard]] std::optional<unsigned> count(std::string_view name) const;
    [[nodiscard]] Strings list(std::string_view name) const;

    /// `cache-dir`, else `pyext` in the user's cache folder; nothing if there is no home.
    [[nodiscard]] std::optional<std::string> cache_directory() const;

    /// What gives a child these settings.
    [[nodiscard]] os::Environment variables() const;

    bool operator==(const Settings&) const = default;

private:
    std::map<const Setting*, std::string> values_;
    std::optional<std::string> usual_cache_directory_;
};

}  // namespace pyext::settings
