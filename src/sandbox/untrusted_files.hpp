#pragma once

#include <cstdint>
#include <string>

#include "os/descriptor.hpp"
#include "store/untrusted_tree.hpp"

/// File operations that stay safe in a tree which a build made, or is changing at this moment: it
/// may hold links to anywhere, folders without permissions, and paths longer than PATH_MAX.
namespace pyext::sandbox {

using store::deepest_walk;
using store::empty_tree;
using store::names_in;
using store::path_through;
using store::remove_tree;
using store::space_used_since;

/// openat2(2). On failure the result is not open, and errno says why.
[[nodiscard]] os::Descriptor open_resolving(int folder, const std::string& path, int flags,
                                            std::uint64_t resolve, unsigned mode = 0);
/// The same, for a path that must stay below `folder` and pass through no link.
[[nodiscard]] os::Descriptor open_beneath(const os::Descriptor& folder, const std::string& path,
                                          int flags, unsigned mode = 0);

}  // namespace pyext::sandbox
