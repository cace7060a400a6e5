#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "commands/copy/mirror.hpp"
#include "commands/copy_file.hpp"
#include "os/files.hpp"

namespace pyext::commands {

struct CopyFilter {
    PathTest is_hidden;       ///< Never copied.
    PathTest is_dispensable;  ///< Copied only as far as it is `tracked`.
    Strings tracked;          ///< Sorted.
};

/// Copies files to their mirror, with modes and times, and writable. No link is followed. Sockets,
/// devices and unreadable files are left out, and Git's objects are shared.
class TreeCopier {
public:
    enum class Content : std::uint8_t { all, tracked, repository };

    TreeCopier(const Mirror& mirror, CopyFilter filter, CopyReport& report)
        : mirror_(mirror), filter_(std::move(filter)), report_(report) {}

    /// Adds a file, link or folder. Does nothing if there is a link on the way to it.
    void add(const std::string& source, Content content);
    /// Copies the files that have been added.
    void flush();
    /// Lets the links that leave the root reach what they reach in the original. Nothing may be
    /// written to the mirror afterwards, as a path in it can then lead to the real tree.
    void connect_links();

    /// The folders with a `.git` in them.
    [[nodiscard]] const Strings& checkouts() const { return checkouts_; }
    /// Whether the copy had to differ from this file.
    [[nodiscard]] bool is_altered(const std::string& source) const {
        return altered_.contains(source);
    }

private:
    void add_entry(const std::string& source, const os::DirectoryEntry& entry, Content content);
    void add_folder(const std::string& folder, Content content);
    void add_link(const std::string& source);
    void share_objects(const std::string& objects);
    void connect(const std::string& real);
    [[nodiscard]] bool is_tracked(const std::string& source) const;
    [[nodiscard]] bool holds_tracked(const std::string& folder) const;

    const Mirror& mirror_;
    CopyFilter filter_;
    CopyReport& report_;
    std::vector<Copy> copies_;
    Strings checkouts_;
    std::set<std::string> altered_;
    std::set<std::string> link_ends_;
};

}  // namespace pyext::commands
