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
/// The top of the checkout that has `folder`; empty if `folder` is itself the top.
[[nodiscard]] std::string checkout_around(const std::string& folder);

/// Throws unless `file`, whose digest is `sha256`, has the hashes that `target` asks for.
void check_hashes(const Target& target, const std::string& file, const std::string& sha256,
                  const Installer& installer);

}  // namespace pyext::sources
