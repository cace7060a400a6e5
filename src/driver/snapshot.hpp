#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "commands/copy/source_copy.hpp"

namespace pyext::driver {

/// A file, a link or a folder as it was.
struct Original {
    enum class Kind : std::uint8_t { file, link, folder };
    Kind kind = Kind::file;
    unsigned mode = 0;
    std::int64_t modified_ns = 0;
    std::optional<std::string> content{};  ///< Or where a link leads. Nothing if it was not read.
};

/// How a tree differs from what it was, by paths relative to it.
struct Changes {
    std::set<std::string> added{};
    std::map<std::string, Original> originals{};  ///< Of what was changed or removed.
};

/// A tree before the first attempt runs in it. A build that succeeds at once must pay little for
/// this, so it has every name, but the content only of the files nearest the top.
class Snapshot {
public:
    /// `root` is a real path. Nothing may change there until `is_needed_first` is false.
    explicit Snapshot(std::string root);

    /// Reads one more folder. False once there is none.
    bool read_more();
    /// What remains after that can be read while the build runs.
    [[nodiscard]] bool is_needed_first() const;

    /// Throws `ErrorKind::file`, with the path as its message, for a change that cannot be undone.
    [[nodiscard]] Changes changes();

private:
    void compare(const std::string& folder, Changes& found, std::set<std::string>& present) const;

    std::string root_;
    std::int64_t start_ns_;
    std::deque<std::string> unread_ = {""};
    std::map<std::string, Original> entries_;
    std::size_t files_read_ = 0;
    std::size_t folders_read_ = 0;
    std::uint64_t bytes_read_ = 0;
    /// A folder that the build had changed before it could be listed.
    std::optional<std::string> missed_;
};

/// Copies the mirror's root as it was before `changes`. What lies around it is reached by links.
void copy_as_it_was(const commands::Mirror& mirror, const Changes& changes,
                    commands::Leftovers leftovers);

/// Of the names and contents in `root` before `changes`, without what builds write there.
[[nodiscard]] std::string digest_of_tree(const std::string& root, const Changes& changes);

/// Whether anything in `root` has changed since `time_ns`.
[[nodiscard]] bool has_changed_since(const std::string& root, std::int64_t time_ns);

}  // namespace pyext::driver
