#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/text.hpp"

// torch compiles an extension through a ninja file. This turns that back into plain commands.
namespace pyext::toolchain {

/// Every command of the ninja file in `directory`, provided that each is a compile that can run
/// without a shell. Compiles do not depend on each other, so any order will do.
std::optional<std::vector<Strings>> ninja_compiles(const std::string& directory);

}  // namespace pyext::toolchain
