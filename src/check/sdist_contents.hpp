#pragma once

#include <cstdint>
#include <string>

#include "os/text.hpp"

/// Finding the files that a folder's build needs and that its sdist lacks.
namespace pyext::check {

/// The files below `copy` that were there before `start_ns`, and are not in `sdist`.
[[nodiscard]] Strings files_left_out(const std::string& sdist, const std::string& copy,
                                     std::int64_t start_ns);

/// `read` are some of those. Says nothing if there are none.
void warn_of_files_left_out(const Strings& read, const std::string& copy);

}  // namespace pyext::check
