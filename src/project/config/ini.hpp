#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// INI files, read as Python's `configparser.ConfigParser` reads them.
namespace pyext::project {

struct IniOption {
    std::string key;
    std::string value;
    int line = 0;
};

struct IniSection {
    std::string name;
    int line = 0;
    std::vector<IniOption> options;
};

/// Sections and their options, in the order of the file.
using IniFile = std::vector<IniSection>;

struct IniDialect {
    /// Copies [DEFAULT] into every section and expands `%(key)s` and `%%`. Without it, [DEFAULT]
    /// is a section like any other and values are as written.
    bool resolve = true;
    std::string_view delimiters = "=:";
};

/// How much text [DEFAULT] and `%(key)s` references may add to one file.
inline constexpr std::size_t max_ini_expansion = std::size_t{4} << 20U;

/// Throws an `Error` that names `file` and the line.
[[nodiscard]] IniFile parse_ini(std::string_view source, std::string_view file,
                                const IniDialect& dialect = {});
[[nodiscard]] IniFile read_ini(const std::string& file, const IniDialect& dialect = {});

/// The line of an option, or of the section's header if `key` is empty or absent; 0 if the file
/// cannot be read. Letter case in keys, and dash against underscore, make no difference.
[[nodiscard]] int ini_line_of(const std::string& file, std::string_view section,
                              std::string_view key);

}  // namespace pyext::project
