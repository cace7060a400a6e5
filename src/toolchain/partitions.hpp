#pragma once

#include <string>

#include "toolchain/invocation.hpp"

/// With `-flto`, GCC parses a source alone and then optimises it in partitions, side by side.
namespace pyext::toolchain {

/// They fix the partitions, so that the code does not depend on the number of jobs.
[[nodiscard]] Strings partition_flags();

/// What to add to `compile` so that it only parses, which is the part that runs on one core.
[[nodiscard]] Strings parsing_flags(const Strings& compile);

/// Whether the flags of a compile optimise, and have none that partitions would change the meaning
/// of.
[[nodiscard]] bool can_split(const Strings& argv, const Invocation& invocation);
/// The same for the link of what `compile` makes.
[[nodiscard]] bool can_link_partitions(const Strings& link, const Strings& compile);
/// g++ takes a `.c` file for C++.
[[nodiscard]] bool compiles_as_c(const Strings& argv, const Invocation& invocation);

/// Whether compiling `source`, whose bytes are in `file`, takes seconds that partitions can share.
[[nodiscard]] bool is_long_source(const std::string& source, const std::string& file);

/// The command that optimises `parsed`, which `compile` has made with `-flto`, into the plain
/// object `output`.
[[nodiscard]] Strings partitions_command(const Strings& compile, const Invocation& invocation,
                                         const std::string& parsed, const std::string& output);

}  // namespace pyext::toolchain
