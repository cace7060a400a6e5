#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/text.hpp"
#include "project/config/config_value.hpp"

/// Where the INI files that hold command options are.
namespace pyext::project {

struct ConfigFolders {
    std::string distutils;            ///< Of the `distutils` package.
    std::optional<std::string> home;  ///< Nothing under `--no-user-cfg`.
};

/// The file of `kind` "global", "user" or "local". Throws `ErrorKind::value` for another kind.
[[nodiscard]] std::string config_file_path(std::string_view kind, const ConfigFolders& folders);

/// Those of the three that exist, then `DIST_EXTRA_CONFIG`. Later files override earlier ones.
[[nodiscard]] Strings find_config_files(const ConfigFolders& folders);

/// Whether any of them has `word` in it, in any case and with dashes for underscores: a cheap way
/// to rule a setting out without parsing.
[[nodiscard]] bool config_files_mention(const ConfigFolders& folders, std::string_view word);

/// Whether `key` chooses where to install. Config files may not do that in a virtual environment.
[[nodiscard]] bool is_install_location(std::string_view key);

/// For a file of the project that is absent: warns, once, if a dangling link or a name in another
/// letter case was meant to be it.
void explain_absence(const std::string& file);
/// The same for the tables of a pyproject.toml.
void explain_ignored_tables(const ConfigValue& pyproject);

}  // namespace pyext::project
