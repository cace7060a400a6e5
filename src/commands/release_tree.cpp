#include "commands/release_tree.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "commands/build/writable_place.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"

namespace pyext::commands {

CopyPairs release_copies(const Strings& files, const std::string& tree) {
    CopyPairs copies;
    std::unordered_map<std::string, std::size_t> index_by_name;
    for (const std::string& file : files) {
        const std::string name = original_place(file);
        const bool is_inside =
            path::stays_inside(name) || path::stays_inside(path::normalize(name));
        if (!is_inside || !os::is_file(file)) {
            log::warning(fmt::format("leaving out {}: {}", text::quoted(file),
                                     is_inside
                                         ? "it is not a regular file"
                                         : "its path is absolute or leads out of the project"));
        } else if (const auto [known, is_new] = index_by_name.try_emplace(name, copies.size());
                   is_new) {
            copies.emplace_back(file, path::join(tree, name));
        } else if (name != file) {
            // A substitute is newer than the read-only file that it stands for.
            copies[known->second].first = file;
        }
    }
    return copies;
}

}  // namespace pyext::commands
