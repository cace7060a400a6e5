#pragma once

#include <string>
#include <vector>

#include "archive/zip_member.hpp"

/// The folder that a bdist command installs into, and then archives.
namespace pyext::commands {

/// The files of a staging folder. As in `os.walk`, links to folders are not entered.
[[nodiscard]] std::vector<archive::ZipMember> staged_members(const std::string& staging);

/// Notes in the build state that pyext has started to fill it.
void mark_staging(const std::string& staging);

/// Removes a marked folder: one that was kept, or left by a build that failed or was killed.
/// What a script put in an unmarked one is meant to ship.
void discard_marked_staging(const std::string& staging);

}  // namespace pyext::commands
