#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <boost/filesystem/operations.hpp>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/parallel.hpp"
#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::os {
namespace {

/// Freeing a block can wait for the disk, for milliseconds where ext4 is mounted with `discard`.
/// So there are more threads than cores, where Boost's `remove_all` has one.
constexpr unsigned removal_threads = 16;
constexpr std::size_t removals_per_thread = 8;

/// Removes the files in `folder`, and returns its subfolders.
Strings remove_files_in(const std::string& folder) {
    Strings subfolders;
    for (const DirectoryEntry& entry : list_directory(folder)) {
        std::string child = path::join(folder, entry.name);
        if (entry.type == FileType::directory && !entry.is_symlink) {
            subfolders.push_back(std::move(child));
        } else {
            ::unlink(child.c_str());
        }
    }
    return subfolders;
}

void remove_empty_folder(const std::string& folder) {
    // While it is open, its blocks are freed at the close and not under its parent's lock.
    const Descriptor held(::open(folder.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    ::rmdir(folder.c_str());
}

/// Does the bulk of the work, and leaves whatever fails for the caller to find and report.
void remove_in_parallel(const std::string& root) {
    std::vector<Strings> levels{{root}};
    while (!levels.back().empty()) {
        std::vector<Strings> below(levels.back().size());
        parallel_for(below.size(), removals_per_thread, removal_threads, [&](std::size_t index) {
            below[index] = remove_files_in(levels.back()[index]);
        });
        Strings& next = levels.emplace_back();
        for (Strings& subfolders : below) {
            std::ranges::move(subfolders, std::back_inserter(next));
        }
    }
    for (; !levels.empty(); levels.pop_back()) {
        parallel_for(levels.back().size(), removals_per_thread, removal_threads,
                     [&](std::size_t index) { remove_empty_folder(levels.back()[index]); });
    }
}

}  // namespace

void remove_tree(const std::string& path) {
    // With a final slash, the system would follow a link.
    const std::string root = path::dirname(path::join(path, ""));
    if (is_directory(root) && !is_symlink(root)) {
        remove_in_parallel(root);
    }
    boost::system::error_code problem;
    boost::filesystem::remove_all(root, problem);
    if (problem && problem.value() != ENOENT) {
        throw Error::system("cannot remove", path, problem.value());
    }
}

}  // namespace pyext::os
