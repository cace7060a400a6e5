#pragma once

#include <string>

/// Lets a read-only project be built. What would be written in it goes to the same relative path
/// in a temporary folder, which lasts as long as the process.
namespace pyext::commands {

/// `folder` itself if it is absolute, or can be written or created. Otherwise its substitute.
[[nodiscard]] std::string writable_place(const std::string& folder);

/// The path that `path` stands in for; any other path is returned as it is.
[[nodiscard]] std::string original_place(const std::string& path);

}  // namespace pyext::commands
