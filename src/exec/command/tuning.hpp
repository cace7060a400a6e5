#pragma once

#include <string>

#include "exec/command/parsed_command.hpp"

/// What makes a compiler quicker, and changes no byte of any output that is kept.
namespace pyext::exec {

/// The words to add to `command`, whose source's bytes are in `file`.
[[nodiscard]] Strings tuning_flags(const ParsedCommand& command, const std::string& file);

}  // namespace pyext::exec
