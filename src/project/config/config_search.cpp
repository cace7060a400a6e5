#include "project/config/config_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "os/environment.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "project/config/config_files.hpp"
#include "project/files/manifest_files.hpp"

namespace pyext::project {
namespace {

/// A build reads its configuration several times.
void warn_once(const std::string& line) {
    static std::set<std::string> said;
    if (said.insert(line).second) {
        log::warning(line);
    }
}

void explain_other_case(const ConfigValue& parent, std::string_view prefix, std::string_view name) {
    for (const ConfigValue& table : parent.items) {
        if (table.key != name && text::lower(table.key) == name) {
            warn_once(
                fmt::format("pyproject.toml:{0}: [{1}{2}] is not read: its name must be [{1}{3}]",
                            table.line, prefix, table.key, name));
        }
    }
}

}  // namespace

std::string config_file_path(std::string_view kind, const ConfigFolders& folders) {
    if (kind == "global") {
        return path::join(folders.distutils, "distutils.cfg");
    }
    if (kind == "user") {
        return folders.home ? path::join(*folders.home, ".pydistutils.cfg") : "";
    }
    if (kind == "local") {
        return "setup.cfg";
    }
    throw Error(ErrorKind::value,
                "a config file is 'global', 'user' or 'local', not " + text::quoted(kind));
}

Strings find_config_files(const ConfigFolders& folders) {
    Strings files = {config_file_path("global", folders), config_file_path("user", folders),
                     config_file_path("local", folders),
                     os::get_variable("DIST_EXTRA_CONFIG").value_or("")};
    // Every build looks for its config files, so this is where a user learns of these two.
    explain_absence("setup.cfg");
    explain_absence("pyproject.toml");
    std::erase_if(files, [](const std::string& file) { return !os::is_file(file); });
    return files;
}

bool config_files_mention(const ConfigFolders& folders, std::string_view word) {
    return std::ranges::any_of(find_config_files(folders), [word](const std::string& file) {
        check_text_size(file, os::status(file).size, SizeLimit::parsed);
        return text::contains(text::replace(text::lower(os::read_text(file)), "-", "_"), word);
    });
}

void explain_absence(const std::string& file) {
    if (os::exists(file)) {
        return;
    }
    if (os::is_symlink(file)) {
        warn_once(text::printable(file) + " is not read: it is a link that leads nowhere");
    } else if (const auto near = other_spelling_of(file)) {
        warn_once(text::printable(*near + " is not read: its name must be " + file));
    }
}

void explain_ignored_tables(const ConfigValue& pyproject) {
    explain_other_case(pyproject, "", "project");
    explain_other_case(pyproject, "", "tool");
    explain_other_case(pyproject, "", "build-system");
    explain_other_case(pyproject["tool"], "tool.", "setuptools");
}

bool is_install_location(std::string_view key) {
    // Only the dashed spellings: distutils lets `install_lib` through.
    static constexpr auto keys = std::to_array<std::string_view>(
        {"exec-prefix", "home", "install-base", "install-data", "install-headers", "install-lib",
         "install-platbase", "install-platlib", "install-purelib", "install-scripts", "prefix",
         "root", "user"});
    return std::ranges::find(keys, key) != keys.end();
}

}  // namespace pyext::project
