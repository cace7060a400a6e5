#pragma once

#include <string>

namespace pyext::repair {

[[nodiscard]] bool is_cmake_file(const std::string& name);

/// Whether it names a minimum version that CMake 4 refuses.
[[nodiscard]] bool asks_for_old_cmake(const std::string& file);

}  // namespace pyext::repair
