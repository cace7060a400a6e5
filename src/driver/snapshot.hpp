#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>

#include "commands/copy/source_copy.hpp"
#include "ipc/record.hpp"

namespace pyext::driver {

/// A file, a link or a folder as it was.
struct Original {
    enum class Kind : std::uint8_t { file, link, folder };
    Kind kind = Kind::file;
    unsigned mode = 0;
    std::int64_t modified_ns = 0;
    std::string content{};  ///< Or where a link leads.
};

/// How a tree differs from what it was, by paths relative to it.
struct Changes {
    std::set<std::string> added{};
    std::map<std::string, Original> originals{};  ///< Of what was changed or removed.
};

/// The tree in which a first attempt runs. A build that succeeds at once must pay little for this,
/// so it has only the names. The attempt keeps a file's content when it is about to change that.
class Snapshot {
public:
    /// Until all is listed, `keep_originals` waits.
    explicit Snapshot(ipc::Record attempt);

    /// Lists some more folders. False once there is none.
    bool list_more();

    /// Throws `ErrorKind::file`, with the path as its message, for a change that cannot be undone.
    [[nodiscard]] Changes changes();

private:
    ipc::Record attempt_;
    os::Descriptor unfinished_;
    std::deque<std::string> unlisted_ = {""};
    std::deque<std::pair<std::string, Original>> entries_;
};

enum class Reach : std::uint8_t { itself, all_below };

/// For a process of `attempt` that is about to change the file or folder `place`.
void keep_originals(const ipc::Record& attempt, const std::string& place, Reach reach);

/// Copies the mirror's root as it was before `changes`. What lies around it is reached by links.
void copy_as_it_was(const commands::Mirror& mirror, const Changes& changes,
                    commands::Leftovers leftovers);

/// Of the names and contents in `root` before `changes`, without what builds write there.
[[nodiscard]] std::string digest_of_tree(const std::string& root, const Changes& changes);

/// Whether anything in `root` has changed since `time_ns`.
[[nodiscard]] bool has_changed_since(const std::string& root, std::int64_t time_ns);

}  // namespace pyext::driver
