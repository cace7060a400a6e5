#pragma once

#include <string>

#include "os/text.hpp"

namespace pyext::driver {

/// Throws `ErrorKind::usage` if the shell's `argv` starts a Python, or a script of one, that is not
/// in the folder `programs`. That would test another environment's packages, and might pass.
/// `option` is what installs a package for the test.
void require_own_programs(const Strings& argv, const std::string& programs,
                          std::string_view option);

}  // namespace pyext::driver
