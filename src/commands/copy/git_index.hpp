#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pyext::commands {

/// Git's index file, versions 2 to 4. It is read here because running git in a project would run
/// what the project's configuration names.
class GitIndex {
public:
    struct Entry {
        std::string name;  ///< As stored: it may be empty, or lead anywhere.
        std::size_t offset = 0;
    };

    static constexpr std::size_t sha1_size = 20;
    static constexpr std::size_t sha256_size = 32;

    /// Bytes that are no index give no entries.
    GitIndex(std::string bytes, std::size_t hash_size);

    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

    /// In a split index, an entry that replaces a shared one has no name of its own.
    void name_by_inode(const std::map<std::uint32_t, std::string>& names);

    /// Whether git would find the entry's times, inode and size in `file`.
    [[nodiscard]] bool describes(const Entry& entry, const struct stat& file) const;
    [[nodiscard]] bool has_size_of(const Entry& entry, const struct stat& file) const;

    /// Makes the entry describe `file`, with the content that it has on record.
    void describe(const Entry& entry, const struct stat& file);
    /// As `git update-index --assume-unchanged`.
    void assume_unchanged(const Entry& entry);

    /// With the checksum that it was read with.
    [[nodiscard]] const std::string& bytes() const { return bytes_; }
    void update_checksum();

private:
    [[nodiscard]] bool read_entries();

    std::string bytes_;
    std::size_t hash_size_;
    std::vector<Entry> entries_;
};

}  // namespace pyext::commands
