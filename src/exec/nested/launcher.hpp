#pragma once

#include <string>

#include "os/text.hpp"

namespace pyext::exec {

/// The words to put before a compiler, for the `pyext` package in `package_folder`; empty if the
/// executable cannot be found.
[[nodiscard]] Strings launcher_command(const std::string& package_folder);

}  // namespace pyext::exec
