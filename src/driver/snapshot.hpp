#pragma once

#include <cstdint>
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

enum class Reach : std::uint8_t {
    itself,
    content,  ///< Itself, or the file that it links to.
    all_below,
};

/// For a process of `attempt` that is about to change the file or folder `place`. The tree is
/// listed before the first change to what was there, so a build that only adds files pays next to
/// nothing.
void keep_originals(const ipc::Record& attempt, const std::string& place, Reach reach);

/// Throws `ErrorKind::file`, with the path as its message, for a change that cannot be undone.
[[nodiscard]] Changes changes_by(const ipc::Record& attempt);

/// Copies the mirror's root as it was before `changes`. What lies around it is reached by links.
void copy_as_it_was(const commands::Mirror& mirror, const Changes& changes,
                    commands::Leftovers leftovers);

/// Of the names and contents in `root` before `changes`, without what builds write there.
[[nodiscard]] std::string digest_of_tree(const std::string& root, const Changes& changes);

/// Whether anything in `root` has changed since `time_ns`.
[[nodiscard]] bool has_changed_since(const std::string& root, std::int64_t time_ns);

}  // namespace pyext::driver
