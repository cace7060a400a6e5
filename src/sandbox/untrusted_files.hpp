#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "os/descriptor.hpp"
#include "os/text.hpp"

/// File operations that stay safe in a tree which a build made, or is changing at this moment: it
/// may hold links to anywhere, folders without permissions, and paths longer than PATH_MAX.
namespace pyext::sandbox {

/// Each level of a walk holds a descriptor, of which a process often has only 1024.
inline constexpr int deepest_walk = 256;

/// A path that leads to the very file behind one of this process's descriptors.
[[nodiscard]] std::string path_through(const os::Descriptor& file);

/// openat2(2). On failure the result is not open, and errno says why.
[[nodiscard]] os::Descriptor open_resolving(int folder, const std::string& path, int flags,
                                            std::uint64_t resolve, unsigned mode = 0);
/// The same, for a path that must stay below `folder` and pass through no link.
[[nodiscard]] os::Descriptor open_beneath(const os::Descriptor& folder, const std::string& path,
                                          int flags, unsigned mode = 0);

/// The names in an open folder.
[[nodiscard]] Strings names_in(const os::Descriptor& folder);

/// Removes what it can of the folder's contents, or of the folder too. No build may be using it.
void empty_tree(const std::string& folder);
void remove_tree(const std::string& folder);

/// The disk space of what was made or changed below `folder` since a time on the clock that stamps
/// files. Counting stops at `enough`. Nothing if the tree is deeper than `deepest_walk`.
[[nodiscard]] std::optional<std::uint64_t> space_used_since(const std::string& folder,
                                                            std::int64_t since_ns,
                                                            std::uint64_t enough);

}  // namespace pyext::sandbox
