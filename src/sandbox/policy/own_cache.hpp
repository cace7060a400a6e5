#pragma once

#include <optional>
#include <string>

namespace pyext::sandbox {

/// Tells projects apart: an archive by its content, a folder by its path and its creation, so that
/// another project checked out in the same place inherits nothing.
[[nodiscard]] std::string project_identity(const std::string& real_path);

/// The folder below `trusted_cache` that only sandboxed builds of one project use; nothing if it
/// cannot be made. Making one removes the least recently used, once there are many.
[[nodiscard]] std::optional<std::string> own_cache(const std::string& trusted_cache,
                                                   const std::string& identity);

}  // namespace pyext::sandbox
