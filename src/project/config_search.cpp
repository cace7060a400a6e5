#include "project/config_search.hpp"

#include <algorithm>
#include <array>

#include "os/environment.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::project {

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
    std::erase_if(files, [](const std::string& file) { return !os::is_file(file); });
    return files;
}

bool config_files_mention(const ConfigFolders& folders, std::string_view word) {
    return std::ranges::any_of(find_config_files(folders), [word](const std::string& file) {
        return text::contains(text::replace(text::lower(os::read_text(file)), "-", "_"), word);
    });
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
