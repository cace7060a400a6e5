#pragma once

#include <functional>
#include <string>

#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::driver {

using EntryTest = std::function<bool(const std::string& place, const os::DirectoryEntry& entry)>;

/// False as soon as `visit` is. No link is followed, and no `.git` is entered.
inline bool all_below(const std::string& folder, const EntryTest& visit) {
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        const std::string place = path::join(folder, entry.name);
        const bool is_entered =
            entry.type == os::FileType::directory && !entry.is_symlink && entry.name != ".git";
        if (!visit(place, entry) || (is_entered && !all_below(place, visit))) {
            return false;
        }
    }
    return true;
}

}  // namespace pyext::driver
