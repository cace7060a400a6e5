#include "project/walk.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <set>
#include <utility>

#include "os/error.hpp"
#include "os/path.hpp"

namespace pyext::project {
namespace {

using FolderIdentities = std::set<std::pair<std::uint64_t, std::uint64_t>>;

void collect_files(const std::string& folder, FolderReader& reader, FolderIdentities& seen,
                   Strings& files) {
    const os::FileStatus found = os::status(folder.empty() ? "." : folder);
    if (!seen.emplace(found.device, found.inode).second) {
        return;
    }
    const std::vector<os::DirectoryEntry>& entries = reader.list(folder);
    for (const os::DirectoryEntry& entry : entries) {
        if (entry.type == os::FileType::regular) {
            files.push_back(path::join(folder, entry.name));
        }
    }
    for (const os::DirectoryEntry& entry : entries) {
        if (entry.type == os::FileType::directory) {
            collect_files(path::join(folder, entry.name), reader, seen, files);
        }
    }
}

}  // namespace

void check_name_count(std::size_t count, const std::string& where) {
    if (count > max_walked_names) {
        throw Error(ErrorKind::file, fmt::format("the search found more than the limit of {} names",
                                                 max_walked_names))
            .at(text::printable(where.empty() ? "." : where))
            .with_hint("prune the folders that are not part of the project, or narrow the pattern");
    }
}

const std::vector<os::DirectoryEntry>& FolderReader::list(const std::string& folder) {
    static const std::vector<os::DirectoryEntry> nothing;
    if (skip_ && skip_(path::join(folder, ""))) {
        return nothing;
    }
    const auto [listing, is_new] = listings_.try_emplace(folder);
    if (is_new) {
        listing->second = os::list_directory(folder);
        names_read_ += listing->second.size();
        check_name_count(names_read_, folder);
    }
    return listing->second;
}

bool can_descend(const std::string& folder, const os::DirectoryEntry& entry) {
    if (entry.type != os::FileType::directory || !entry.is_symlink) {
        return entry.type == os::FileType::directory;
    }
    const std::string destination = path::real(path::join(folder, entry.name));
    for (std::string inside = folder;; inside = path::dirname(inside)) {
        if (path::is_within(path::real(inside), destination)) {
            return false;
        }
        if (path::dirname(inside) == inside) {
            return true;
        }
    }
}

Strings files_below(const std::string& folder, FolderReader& reader) {
    FolderIdentities seen;
    Strings files;
    collect_files(folder == "." ? "" : folder, reader, seen, files);
    return files;
}

}  // namespace pyext::project
