#pragma once

#include <optional>
#include <string>

#include "commands/copy/mirror.hpp"

/// What lies around a project, which a script in a private copy may reach through `..`.
namespace pyext::driver {

/// Copies what the project's files name, if it is small, and links to the rest. Such a link leads
/// nowhere once it is copied or moved, so that no edit of "a copy" can reach the real files.
void mirror_surroundings(const commands::Mirror& mirror);

/// The name of such a link that has got into the project's copy, as `cp -r` puts it there.
[[nodiscard]] std::optional<std::string> copied_link(const commands::Mirror& mirror);

}  // namespace pyext::driver
