#pragma once

#include "os/text.hpp"
#include "settings/settings.hpp"

namespace pyext::cli {

/// `pyext SCRIPT ARGS...`, where `command` is the script and its arguments. Returns the exit
/// status.
[[nodiscard]] int build_with_script(Strings command, const settings::Settings& settings);

}  // namespace pyext::cli
