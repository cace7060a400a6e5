#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/text.hpp"

// torch compiles an extension through a ninja file. This turns that back into plain commands.
namespace pyext::toolchain {

/// Every command of the ninja file in `directory`, provided that each is a compile or nvcc's device
/// link, and can run without a shell. They come in batches, within which any order will do.
std::optional<std::vector<std::vector<Strings>>> ninja_compiles(const std::string& directory);

}  // namespace pyext::toolchain
