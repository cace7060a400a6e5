#include "commands/build/build_layout.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "project/files/wildcard.hpp"

namespace pyext::commands {

std::map<std::string, std::string> build_folders(const std::string& base,
                                                 const BuildTarget& target) {
    const std::string suffix = fmt::format(".{}-{}{}{}", target.platform, target.cache_tag,
                                           text::contains(target.abi_flags, "t") ? "t" : "",
                                           text::contains(target.abi_flags, "d") ? "-pydebug" : "");
    return {
        {"build_purelib", path::join(base, "lib")},
        {"build_platlib", path::join(base, "lib" + suffix)},
        {"build_temp", path::join(base, "temp" + suffix)},
        {"build_scripts",
         path::join(base, fmt::format("scripts-{}.{}", target.major, target.minor))},
    };
}

void remove_if_empty(const std::string& folder) {
    if (::rmdir(folder.c_str()) == 0) {
        log::info("removed " + text::printable(folder));
    }
}

Strings remove_oldest(const std::string& folder, const std::string& pattern, long long keep) {
    if (keep < 0) {
        throw Error(ErrorKind::option, "--keep cannot be negative");
    }
    const project::Wildcard wildcard(pattern);
    std::vector<std::pair<std::int64_t, std::string>> matches;
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        if (wildcard.matches(entry.name)) {
            const std::string file = path::join(folder, entry.name);
            matches.emplace_back(os::status(file).modified_ns, file);
        }
    }
    std::ranges::sort(matches, std::greater{});
    Strings removed;
    for (auto index = static_cast<std::size_t>(keep); index < matches.size(); ++index) {
        os::remove_tree(matches[index].second);
        removed.push_back(matches[index].second);
    }
    return removed;
}

}  // namespace pyext::commands
