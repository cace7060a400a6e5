#pragma once

#include <optional>
#include <vector>

#include "exec/command/parsed_command.hpp"
#include "exec/trace/file_accesses.hpp"

namespace pyext::exec {

/// What must stay the same for a command that cannot be cached to be up to date, as far as its
/// trace tells. Its output is not among them. Nothing if an input changed while it ran.
[[nodiscard]] std::optional<std::vector<Dependency>> seen_dependencies(const FileAccesses& accesses,
                                                                       const ParsedCommand& command,
                                                                       InputSnapshot& snapshot);

/// Whether the trace shows the compiler or the linker reading what the command gives it. If not,
/// it misses their headers and libraries too, and nothing can show the output to be up to date.
[[nodiscard]] bool has_traced_inputs(const FileAccesses& accesses, const ParsedCommand& command);

/// For the journal of a compiler that was not traced: any of the project's headers may count.
/// False if there are too many to add them all.
bool add_project_headers(const ParsedCommand& command, InputSnapshot& snapshot,
                         std::vector<Dependency>& found);

}  // namespace pyext::exec
