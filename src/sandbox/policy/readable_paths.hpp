#pragma once

#include <string>

#include "os/text.hpp"

/// What every build may read. The paths need not exist.
namespace pyext::sandbox {

/// A file at the top of each environment that `--isolated` has made.
inline constexpr const char* build_environment_mark = "pyext-requirements";

/// The system's programs, libraries and headers, and the settings that they need to start.
[[nodiscard]] Strings system_paths();

/// The files that state the limits of the cgroup at `folder`, if it has any. Jobs are sized by
/// them.
[[nodiscard]] Strings cgroup_limit_paths(const std::string& folder);

/// What looking up a name and checking a certificate need.
[[nodiscard]] Strings network_paths();

/// The parts of the environment that `interpreter` belongs to, and of the installation under it.
/// Found without running it. An environment inside `project` is not trusted to name other folders.
[[nodiscard]] Strings python_paths(const std::string& interpreter, const std::string& project);

/// What entries of a Python search path add: their folders, and the programs installed with them.
/// Entries that are relative, or in `project`, are found in the copy; none may hold a home folder.
[[nodiscard]] Strings import_paths(const Strings& entries, const std::string& project);

/// The user's home folders, by `HOME` and by the account database, as real paths.
[[nodiscard]] const Strings& home_folders();
/// Whether the real path `folder` is a home folder or lies above one.
[[nodiscard]] bool holds_home(const std::string& folder);

/// Where `site` finds the user's own packages. Empty if there is no such place.
[[nodiscard]] std::string python_user_base();

}  // namespace pyext::sandbox
