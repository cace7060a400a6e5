#pragma once

#include <optional>
#include <string>

#include "commands/copy/mirror.hpp"

/// A private copy of a project, to build in while the real tree stays as it is.
namespace pyext::commands {

/// The real path of `project_root` if it is given, and else `project`, which is a real path.
/// Throws `ErrorKind::usage` if the one does not hold the other.
[[nodiscard]] std::string tree_to_copy(const std::string& project,
                                       const std::optional<std::string>& project_root);

/// The real path of `TMPDIR`, or of another temporary folder if no program can run from there.
[[nodiscard]] std::string place_for_copies();

/// Copies the root without what `is_hidden`, for a build that cannot see the user's home folder.
///
/// Environments at the top of the tree are left out, but for what git tracks. Links keep their
/// text, unless they name the root by its absolute path. Git gives the same answers in the copy.
[[nodiscard]] CopyReport copy_for_confined_build(const Mirror& mirror, const PathTest& is_hidden);

/// The same for any other build, also without earlier archives and what builds have left in build/.
void copy_for_clean_build(const Mirror& mirror);

}  // namespace pyext::commands
