#include "project/files/walk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "os/error.hpp"
#include "os/parallel.hpp"
#include "os/path.hpp"

namespace pyext::project {
namespace {

using FolderIdentities = std::set<FolderIdentity>;

constexpr std::size_t max_names_of_folder = 1000;

void collect_files(const std::string& folder, FolderReader& reader, FolderIdentities& seen,
                   Strings& files) {
    if (!seen.insert(reader.identity_of(folder)).second) {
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

bool FolderReader::is_skipped(const std::string& folder) const {
    return skip_ && skip_(path::join(folder, ""));
}

FolderIdentity FolderReader::identity_of(const std::string& folder) const {
    const auto known = listings_.find(folder);
    const os::FileStatus found =
        known != listings_.end() && known->second.status.type == os::FileType::directory
            ? known->second.status
            : os::status(folder.empty() ? "." : folder);
    return {found.device, found.inode};
}

const std::vector<os::DirectoryEntry>& FolderReader::keep(const std::string& folder,
                                                          Listing listing) {
    const std::vector<os::DirectoryEntry>& entries =
        (listings_[folder] = std::move(listing)).entries;
    names_read_ += entries.size();
    check_name_count(names_read_, folder);
    const auto leads_on = [](const os::DirectoryEntry& entry) {
        return entry.is_symlink && entry.type == os::FileType::directory;
    };
    // Folders that each hold two links to the next double the number of names with every step,
    // and so does each `*/..` in a pattern.
    if ((std::ranges::any_of(entries, leads_on) || text::contains(folder, "/..")) &&
        ++visits_[identity_of(folder)] > max_names_of_folder) {
        throw Error(ErrorKind::file,
                    fmt::format("links lead the search here by more than the limit of {} paths",
                                max_names_of_folder))
            .at(path::relative(path::real(folder)))
            .with_hint("prune the folders that are not part of the project, or narrow the pattern");
    }
    return entries;
}

const std::vector<os::DirectoryEntry>& FolderReader::list(const std::string& folder) {
    static const std::vector<os::DirectoryEntry> nothing;
    if (is_skipped(folder)) {
        return nothing;
    }
    const auto known = listings_.find(folder);
    return known != listings_.end() ? known->second.entries : keep(folder, Listing(folder));
}

void FolderReader::read_ahead(const std::string& folder, bool hidden) {
    constexpr std::size_t folders_per_thread = 16;
    for (Strings level{folder}; !level.empty();) {
        // On this thread, since the skip may call into Python.
        std::erase_if(
            level, [&](const auto& each) { return listings_.contains(each) || is_skipped(each); });
        std::vector<Listing> found(level.size());
        os::parallel_for(level.size(), folders_per_thread,
                         [&](std::size_t index) { found[index] = Listing(level[index]); });
        Strings next;
        for (std::size_t index = 0; index < level.size(); ++index) {
            for (const os::DirectoryEntry& entry : keep(level[index], std::move(found[index]))) {
                if (entry.type == os::FileType::directory && !entry.is_symlink &&
                    (hidden || !entry.name.starts_with('.'))) {
                    next.push_back(path::join(level[index], entry.name));
                }
            }
        }
        level = std::move(next);
    }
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
    const std::string start = folder == "." ? "" : folder;
    reader.read_ahead(start);
    collect_files(start, reader, seen, files);
    return files;
}

}  // namespace pyext::project
