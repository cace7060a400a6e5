#pragma once

#include <optional>
#include <string>

#include "cli/isolated/installer.hpp"
#include "cli/isolated/kept_folders.hpp"

namespace pyext::cli {

/// Whether an operand that names no file is meant as `NAME==VERSION`.
[[nodiscard]] bool is_pinned_requirement(const std::string& operand);

/// The path of the sdist, which is downloaded once and never run; nothing if the release has none.
[[nodiscard]] std::optional<std::string> fetch_sdist(const Installer& installer, KeptFolders& kept,
                                                     const std::string& requirement);
[[nodiscard]] std::string fetch_url(const Installer& installer, KeptFolders& kept,
                                    const std::string& url);

}  // namespace pyext::cli
