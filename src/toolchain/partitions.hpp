#pragma once

#include <string>

#include "toolchain/invocation.hpp"

/// With `-flto`, GCC parses a source alone and then optimises it in partitions, side by side.
namespace pyext::toolchain {

/// They fix the partitions, so that the code does not depend on the number of jobs.
[[nodiscard]] Strings partition_flags();

/// What to add to `compile` so that it only parses, which is the part that runs on one core.
[[nodiscard]] Strings parsing_flags(const Strings& compile);
/// GCC collects no garbage until its heap is twice that size, by default 128. That saves a tenth of
/// parsing pybind11. Empty if `compile` has its own setting, or would record this one.
[[nodiscard]] Strings with_later_collection(const Strings& compile, unsigned megabytes);
/// That warning keeps reading the file again, which is a quarter of the time to parse Cython's
/// output. Empty if `compile` asks for it.
[[nodiscard]] Strings without_indentation_check(const Strings& compile);

/// Whether the flags of a compile optimise, and have none that partitions would change the meaning
/// of.
[[nodiscard]] bool can_split(const Strings& argv, const Invocation& invocation);
/// The same for the link of what `compile` makes.
[[nodiscard]] bool can_link_partitions(const Strings& link, const Strings& compile);
/// g++ takes a `.c` file for C++.
[[nodiscard]] bool compiles_as_c(const Strings& argv, const Invocation& invocation);

/// Below this, partitions save no time. Cython's output for a hundred lines has about half as many,
/// and takes a second.
inline constexpr std::size_t fewest_statements = 4500;
/// Roughly. Tables and prototypes have none, and nothing to optimise.
[[nodiscard]] std::size_t statements_in(std::string_view code);
/// Whether it has enough statements without what it includes.
[[nodiscard]] bool is_long_source(const std::string& file);

/// The command that optimises `parsed`, which `compile` has made with `-flto`, into the plain
/// object `output`.
[[nodiscard]] Strings partitions_command(const Strings& compile, const Invocation& invocation,
                                         const std::string& parsed, const std::string& output);

}  // namespace pyext::toolchain
