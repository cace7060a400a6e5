#include "repair/project_files.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::repair {
namespace {

bool is_project_folder(const os::DirectoryEntry& entry, const std::string& place) {
    return entry.type == os::FileType::directory && !entry.is_symlink &&
           !entry.name.starts_with('.') && !os::exists(path::join(place, "pyvenv.cfg"));
}

}  // namespace

Strings project_files(const std::string& folder,
                      const std::function<bool(const std::string&)>& wanted) {
    Strings files;
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        const std::string place = path::normalize(path::join(folder, entry.name));
        if (is_project_folder(entry, place)) {
            extend(files, project_files(place, wanted));
        } else if (entry.type == os::FileType::regular && wanted(entry.name)) {
            files.push_back(place);
        }
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace pyext::repair
