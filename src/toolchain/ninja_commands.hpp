#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/forecast.hpp"

// torch compiles an extension through a ninja file. These turn that back into plain commands.
namespace pyext::toolchain {

/// The arguments that `sh -c COMMAND` would pass to its program; nothing if the command needs more
/// of a shell than its quoting, such as a variable, a pattern or a redirection.
std::optional<Strings> shell_words(std::string_view command);

/// Every command of the ninja file in `directory`, provided that each is a compile that can run
/// without a shell. Compiles do not depend on each other, so any order will do.
std::optional<std::vector<Strings>> ninja_compiles(const std::string& directory);

/// The C and C++ compiles that torch's ninja file for `target` will have, going by `model`, a
/// command from its file for another extension.
std::vector<Strings> forecast_ninja_compiles(const CompilerState& compiler, Target target,
                                             const Strings& model);

}  // namespace pyext::toolchain
