#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "os/descriptor.hpp"
#include "os/text.hpp"

/// Walks and removes a tree that a build made, or is changing at this moment: it may hold links to
/// anywhere, folders without permissions, and paths longer than PATH_MAX.
namespace pyext::store {

/// Each level of a walk holds a descriptor, of which a process often has only 1024.
inline constexpr int deepest_walk = 256;

/// A path that leads to the very file behind one of this process's descriptors.
[[nodiscard]] std::string path_through(const os::Descriptor& file);

/// The names in an open folder.
[[nodiscard]] Strings names_in(const os::Descriptor& folder);

/// Gets a path relative to the top, and says whether the walk should go on.
using Visitor = std::function<bool(const std::string&, const struct stat&)>;
/// Visits all that is below `folder`, parents first. False if some of it lies too deep.
bool walk_tree(const std::string& folder, const Visitor& visit);

[[nodiscard]] std::uint64_t disk_space(const struct stat& file);

/// The disk space of what was made or changed below `folder` since a time on the clock that stamps
/// files. Counting stops at `enough`. Nothing if the tree is deeper than `deepest_walk`.
[[nodiscard]] std::optional<std::uint64_t> space_used_since(const std::string& folder,
                                                            std::int64_t since_ns,
                                                            std::uint64_t enough = UINT64_MAX);

/// Removes what it can of the folder's contents, or of the folder too. No build may be using it.
void empty_tree(const std::string& folder);
void remove_tree(const std::string& folder);

}  // namespace pyext::store
