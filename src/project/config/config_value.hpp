#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "os/text.hpp"

namespace pyext::project {

/// A value from setup.cfg or pyproject.toml. Tables keep the order of the file, as metadata does.
struct ConfigValue {
    enum class Kind : std::uint8_t {
        none,
        boolean,
        text,
        integer,
        real,
        date,
        time,
        date_time,
        list,
        table,
    };

    Kind kind = Kind::none;
    std::string text;                ///< Of a text; numbers and dates are spelled out.
    bool truth = false;              ///< Of a boolean.
    std::vector<ConfigValue> items;  ///< Of a list or a table.
    std::string key;                 ///< Of a member of a table.
    int line = 0;
    bool is_static = false;  ///< Known without running code, so not `Dynamic:` in the metadata.

    static ConfigValue of_boolean(bool truth);
    static ConfigValue of_text(std::string_view content);
    static ConfigValue of_texts(const Strings& contents);
    static ConfigValue empty(Kind kind);

    [[nodiscard]] ConfigValue as_static() const;

    /// The member of a table; a value of kind `none` if there is no such member or no table.
    const ConfigValue& operator[](std::string_view name) const;
    [[nodiscard]] bool has(std::string_view name) const { return (*this)[name].kind != Kind::none; }

    /// Adds a member to a table that does not have it yet.
    void add(std::string_view name, ConfigValue value);
    /// Adds a member to a table, or replaces it where it stands.
    void set(std::string_view name, ConfigValue value);

    /// The texts of a list, or a text as a list of one.
    [[nodiscard]] Strings texts() const;
};

/// A warning for the author of the project.
struct Notice {
    enum class Kind : std::uint8_t { warning, deprecation };

    Kind kind = Kind::warning;
    std::string text;
    std::string file;  ///< Empty for the script's current line.
    int line = 0;
};

/// Where a project's configuration is read, and what reading it has turned up.
struct ConfigContext {
    std::string root = ".";
    Strings referenced_files;  ///< Named by `file:` and the like: an sdist needs them.
    std::vector<Notice> notices;
    /// For `count_entries`.
    std::size_t entries = 0;
    std::size_t entry_bytes = 0;

    void warn(std::string message, std::string_view file = {}, int line = 0) {
        notices.push_back({Notice::Kind::warning, std::move(message), std::string(file), line});
    }
    void deprecate(std::string message, std::string_view file = {}, int line = 0) {
        notices.push_back({Notice::Kind::deprecation, std::move(message), std::string(file), line});
    }
};

}  // namespace pyext::project
