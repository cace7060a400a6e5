#pragma once

#include <optional>
#include <string>

#include "sources/installer.hpp"
#include "sources/links.hpp"
#include "store/kept_folders.hpp"

namespace pyext::sources {

/// Whether an operand that names no file is meant as `NAME==VERSION`.
[[nodiscard]] bool is_pinned_requirement(const std::string& operand);

/// The path of the sdist, which is downloaded once and never run; nothing if the release has none.
[[nodiscard]] std::optional<std::string> fetch_sdist(const Installer& installer,
                                                     store::KeptFolders& kept,
                                                     const std::string& requirement);
[[nodiscard]] std::string fetch_url(const Installer& installer, store::KeptFolders& kept,
                                    const std::string& url);
/// A checkout of `git+URL@REVISION#subdirectory=FOLDER`, with its submodules. Git runs nothing that
/// a clone brings.
[[nodiscard]] std::string fetch_repository(store::KeptFolders& kept, const std::string& address);

}  // namespace pyext::sources
