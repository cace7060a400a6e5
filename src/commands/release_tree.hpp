#pragma once

#include <string>

#include "commands/copy_file.hpp"
#include "os/text.hpp"

namespace pyext::commands {

/// Where each of an sdist's files goes in `tree`, the folder that the archive is made from. What is
/// not a regular file, or would land outside `tree`, is left out with a warning.
[[nodiscard]] CopyPairs release_copies(const Strings& files, const std::string& tree);

}  // namespace pyext::commands
