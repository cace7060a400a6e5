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

/// Whether `folder` holds Python environments, which are large and do not work elsewhere.
[[nodiscard]] bool is_environment_folder(const std::string& folder);

/// Whether a path in a project is an earlier archive, or what a build has left in build/.
[[nodiscard]] bool is_build_leftover(const std::string& name);

enum class Leftovers : std::uint8_t { kept, dropped };

struct ProjectCopy {
    PathTest is_hidden = [](const std::string&) { return false; };
    Leftovers leftovers = Leftovers::kept;
    std::string ignore_patterns{};  ///< For a git that cannot see the user's own.
};

/// Environments at the top of the tree are left out, but for what git tracks. Links keep their
/// text, unless they name the root by its absolute path. Git gives the same answers in the copy.
[[nodiscard]] CopyReport copy_project(const Mirror& mirror, const ProjectCopy& options);

}  // namespace pyext::commands
