#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "os/files.hpp"
#include "os/text.hpp"

namespace pyext::project {

/// The most names that one walk, glob or file list may hold.
inline constexpr std::size_t max_walked_names = 2'000'000;
/// Throws `ErrorKind::file`, naming `where`, if `count` is past that limit.
void check_name_count(std::size_t count, const std::string& where);

/// Its device and inode.
using FolderIdentity = std::pair<std::uint64_t, std::uint64_t>;

/// Lists each folder once. A script can change the tree between two calls into the engine, so a
/// reader must not outlive the call that made it.
class FolderReader {
public:
    /// Says whether nothing below a folder is wanted. The folder is empty or ends in a slash.
    using Skip = std::function<bool(const std::string& folder)>;

    void set_skip(Skip skip) { skip_ = std::move(skip); }

    /// Empty for a folder that is skipped or cannot be listed. Lives as long as the reader.
    [[nodiscard]] const std::vector<os::DirectoryEntry>& list(const std::string& folder);

    /// Lists the tree below `folder` on all cores, for a walk that is about to ask for all of it.
    /// It does not follow links, nor enter hidden folders unless `hidden` is set.
    void read_ahead(const std::string& folder, bool hidden = true);

    [[nodiscard]] FolderIdentity identity_of(const std::string& folder) const;

private:
    struct Listing {
        Listing() = default;
        explicit Listing(const std::string& folder)
            : entries(os::list_directory(folder, &status)) {}

        os::FileStatus status;
        std::vector<os::DirectoryEntry> entries;
    };

    [[nodiscard]] bool is_skipped(const std::string& folder) const;
    const std::vector<os::DirectoryEntry>& keep(const std::string& folder, Listing listing);

    Skip skip_;
    std::size_t names_read_ = 0;
    std::map<FolderIdentity, std::size_t> visits_;  ///< To folders that may recur.
    std::unordered_map<std::string, Listing> listings_;
};

/// Whether a walk can go into `entry` of `folder`: it is a folder, and not a link to one that the
/// walk is already inside, or to an ancestor of one.
[[nodiscard]] bool can_descend(const std::string& folder, const os::DirectoryEntry& entry);

/// The regular files below `folder`, in the order of `os.walk`, with `folder` in front unless it is
/// ".". Links are followed, and a folder that has several names is listed under the first.
[[nodiscard]] Strings files_below(const std::string& folder, FolderReader& reader);

}  // namespace pyext::project
