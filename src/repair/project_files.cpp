#include "repair/project_files.hpp"

#include <algorithm>

#include "os/file_system.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::repair {
namespace {

bool is_project_folder(const os::DirectoryEntry& entry, const std::string& place) {
    return entry.type == os::FileType::directory && !entry.is_symlink &&
           !entry.name.starts_with('.') && !os::exists(path::join(place, "pyvenv.cfg"));
}

bool is_all_new(const std::string& place, bool is_folder, std::int64_t start_ns) {
    if (os::birth_time_ns(place).value_or(0) < start_ns) {
        return false;
    }
    return !is_folder ||
           std::ranges::all_of(os::list_directory(place), [&](const os::DirectoryEntry& entry) {
               return is_all_new(path::join(place, entry.name),
                                 entry.type == os::FileType::directory && !entry.is_symlink,
                                 start_ns);
           });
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

void remove_new_folders(const std::string& project, std::int64_t start_ns) {
    for (const os::DirectoryEntry& entry : os::list_directory(project)) {
        const std::string place = path::join(project, entry.name);
        if (!is_project_folder(entry, place)) {
            continue;
        }
        if (is_all_new(place, true, start_ns)) {
            os::remove_tree(place);
        } else {
            remove_new_folders(place, start_ns);
        }
    }
}

void remove_new_objects(const std::string& project, std::int64_t start_ns) {
    const auto is_object = [](const std::string& name) {
        return text::is_among(path::extension(name), {".o", ".lo", ".a"});
    };
    for (const std::string& file : project_files(project, is_object)) {
        if (is_all_new(file, false, start_ns)) {
            os::remove_tree(file);
        }
    }
}

}  // namespace pyext::repair
