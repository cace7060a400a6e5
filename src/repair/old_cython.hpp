#pragma once

#include <string>
#include <string_view>

/// C from an old Cython, built as it was shipped. Only Cython's own helper functions change, so the
/// module keeps its author's directives and the meaning that its Cython gave it.
namespace pyext::repair {

/// Whether `file` comes from a Cython before 3.1.
[[nodiscard]] bool is_old_cython_output(const std::string& file);

/// `code` for this minor version of Python 3, to be compiled with compat/c_api's `cython.h`.
[[nodiscard]] std::string patched_cython_output(std::string_view code, int python);

}  // namespace pyext::repair
