#pragma once

#include <optional>
#include <string>
#include <vector>

#include "archive/zip_member.hpp"
#include "os/text.hpp"

/// The folder that a bdist command installs into, and then archives.
namespace pyext::commands {

/// A build folder that is archived from where it is, as if install_lib had copied it to `place`.
struct BorrowedTree {
    std::string folder;
    std::string place;  ///< Inside the staging folder.
    Strings replaced;   ///< Folders in the staging folder that were emptied after that copy.
};

/// The files of a staging folder. As in `os.walk`, links to folders are not entered.
[[nodiscard]] std::vector<archive::ZipMember> staged_members(
    const std::string& staging, const std::optional<BorrowedTree>& borrowed = std::nullopt);

/// Notes, beside the folder, that pyext has started to fill it.
void mark_staging(const std::string& staging);

/// Removes a marked folder: one that was kept, or left by a build that failed or was killed.
/// What a script put in an unmarked one is meant to ship.
void discard_marked_staging(const std::string& staging);

}  // namespace pyext::commands
