#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "os/text.hpp"

/// The options of a setup script's command line, in GNU style: `--name=value`, `--name value`,
/// any unambiguous prefix of a name, and clusters such as `-fj4`.
namespace pyext::project {

/// A row of a `user_options` table.
struct OptionRow {
    std::string spelling;  ///< The long name, followed by `=` if the option takes a value.
    std::optional<std::string> letter;
    std::string help;

    [[nodiscard]] bool takes_value() const { return spelling.ends_with('='); }
    [[nodiscard]] std::string name() const {
        return spelling.substr(0, spelling.size() - (takes_value() ? 1 : 0));
    }
};
using OptionRows = std::vector<OptionRow>;
using OptionAliases = std::map<std::string, std::string>;

struct OptionTable {
    OptionRows rows;          ///< Of two rows with one name or letter, the later counts.
    OptionAliases aliases;    ///< Other names for an option.
    OptionAliases opposites;  ///< Flags that clear another flag, as `quiet` clears `verbose`.
};

struct OptionSetting {
    std::string name;                      ///< With aliases and opposites resolved.
    std::variant<int, std::string> value;  ///< 1 or 0 for a flag.
    bool is_counted = false;               ///< Adds to the earlier value, as `-vv` does.

    bool operator==(const OptionSetting&) const = default;
};

struct ParsedOptions {
    std::vector<OptionSetting> settings;
    std::size_t used = 0;  ///< How many arguments they took up.
};

/// Throws `ErrorKind::getopt` unless both sides of every alias are spellings in `rows`.
void check_aliases(const OptionRows& rows, const OptionAliases& aliases);

/// Reads up to the first argument that is not an option, or through `--`. Throws
/// `ErrorKind::getopt` for a fault in the table, `ErrorKind::argument` for one in `arguments`.
[[nodiscard]] ParsedOptions parse_options(const OptionTable& table, const Strings& arguments);

/// "; did you mean 'PREFIXcandidate'?", or nothing if none is near `word`.
[[nodiscard]] std::string suggestion(const std::string& word, const Strings& candidates,
                                     const std::string& prefix = {});

}  // namespace pyext::project
