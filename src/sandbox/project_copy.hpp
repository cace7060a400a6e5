#pragma once

#include <string>

#include "os/text.hpp"
#include "sandbox/workspace.hpp"

namespace pyext::sandbox {

/// Copies the real folder or file `root` to its mirror in `workspace`, with modes and times, and
/// writable. No link is followed: one that leads into the tree leads into the copy, and any other
/// keeps its destination, where the policy decides. Sockets, devices and unreadable files are left
/// out, and so are the real paths in `omitted` and Python environments at the top of the tree.
void copy_project(const std::string& root, const Workspace& workspace, const Strings& omitted);

}  // namespace pyext::sandbox
