#pragma once

#include <memory>
#include <string>

#include "store/held_folder.hpp"

namespace pyext::sandbox {

/// Tells projects apart: an archive, or what a front end has unpacked, by its content; any other
/// folder by its path and its creation, so that another project checked out in the same place
/// inherits nothing.
[[nodiscard]] std::string project_identity(const std::string& real_path);

/// The folder in `trusted_cache` that only sandboxed builds of one project use; null if it cannot
/// be made.
[[nodiscard]] std::unique_ptr<store::HeldFolder> own_cache(const store::CacheFolder& trusted_cache,
                                                           const std::string& identity);

}  // namespace pyext::sandbox
