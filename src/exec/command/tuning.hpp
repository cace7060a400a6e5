#pragma once

#include <string>

#include "exec/command/parsed_command.hpp"

/// What makes a compiler quicker, and changes no byte of its output.
namespace pyext::exec {

/// The words to add to `command`, whose source's bytes are in `file`.
[[nodiscard]] Strings tuning_flags(const ParsedCommand& command, const std::string& file);

/// Has glibc's allocator use huge pages, unless the user's own tunables say otherwise.
void tune_allocator(os::Environment& variables);

}  // namespace pyext::exec
