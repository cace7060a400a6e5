#pragma once

#include <functional>
#include <optional>
#include <string>

/// A private copy of a project, to build in while the real tree stays as it is.
namespace pyext::commands {

/// The real path of `project_root` if it is given, and else `project`, which is a real path.
/// Throws `ErrorKind::usage` if the one does not hold the other.
[[nodiscard]] std::string tree_to_copy(const std::string& project,
                                       const std::optional<std::string>& project_root);

/// Given the path of an entry below the root, says whether to leave it out.
using OmitFromCopy = std::function<bool(const std::string& path)>;

/// Copies the folder or file `root` to `mirror`, both real paths, with modes and times, and
/// writable. No link is followed: one that leads into the tree leads into the copy, and any other
/// keeps its destination. Sockets, devices and unreadable files are left out.
void copy_source_tree(const std::string& root, const std::string& mirror, const OmitFromCopy& omit);

/// Whether `folder` holds Python environments, which are large and do not work elsewhere.
[[nodiscard]] bool is_environment_folder(const std::string& folder);

/// `copy_source_tree` without the environments at the top of the tree. Git's objects never change,
/// so they are shared and not copied: returns their real folder if the copy reads from it.
std::optional<std::string> copy_for_build(const std::string& root, const std::string& mirror,
                                          const OmitFromCopy& omit);

/// `copy_for_build` without earlier archives and what builds have left in build/.
void copy_for_clean_build(const std::string& root, const std::string& mirror);

}  // namespace pyext::commands
