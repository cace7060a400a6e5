#pragma once

#include "preload/log_format.hpp"

namespace pyext::preload {

/// The path that was given to exec.
[[nodiscard]] const char* started_file();

/// Called as a program starts. It does not return for a script that `log` forbids, nor for what may
/// be the compiler that a wrapper has started: that process becomes the launcher.
void intercept(const LogHeader& log, int count, char** argv);

}  // namespace pyext::preload
