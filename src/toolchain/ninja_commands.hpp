#pragma once

#include <optional>
#include <string>
#include <vector>

#include "toolchain/prediction.hpp"

// torch compiles an extension through a ninja file. These turn that back into plain commands.
namespace pyext::toolchain {

/// Every command of the ninja file in `directory`, provided that each is a compile that can run
/// without a shell. Compiles do not depend on each other, so any order will do.
std::optional<std::vector<Strings>> ninja_compiles(const std::string& directory);

/// The C and C++ compiles that torch's ninja file for `target` will have, going by `model`, a
/// command from its file for another extension.
std::vector<Strings> forecast_ninja_compiles(const CompilerState& compiler, Target target,
                                             const Strings& model);

}  // namespace pyext::toolchain
