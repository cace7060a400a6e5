#pragma once

#include <set>
#include <string>

/// Whether GCC's partitions give code that behaves as a plain compile's does. Both checks list what
/// is known to be safe, and say no to all else, and to a file that they cannot read.
namespace pyext::toolchain {

/// Before the partitions run. `parsed` is the object that a compile has made with `-flto`.
[[nodiscard]] bool is_safe_to_partition(const std::string& parsed);

/// The exported variables of its inline functions and templates. A plain compile marks them as
/// unique in the process, and the partitions do not.
[[nodiscard]] std::set<std::string, std::less<>> unique_variables(const std::string& parsed);

/// After them. `file` is the object or the shared library that they have made.
[[nodiscard]] bool is_safely_partitioned(const std::string& file);

}  // namespace pyext::toolchain
