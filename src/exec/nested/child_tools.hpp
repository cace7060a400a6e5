#pragma once

#include <cstdint>
#include <string>

#include "os/process.hpp"

/// Recognises build tools and Python among the programs that a script starts.
namespace pyext::exec {

enum class BuildTool : std::uint8_t { none, cargo, make_or_ninja, cmake };

/// Which of these `argv` may run, itself or as a shell line; of several, the last.
[[nodiscard]] BuildTool build_tool_in(const Strings& argv);

/// Gives `jobs` to each build tool of `launch` that has no count of its own and is safe in
/// parallel: ninja, cargo, and a make whose Makefile CMake or Automake has written.
void give_job_count(os::Launch& launch, unsigned jobs);

/// Whether `launch` starts Python, or a script or build tool that might.
[[nodiscard]] bool may_start_python(const os::Launch& launch);
/// Sees to it that a Python below `launch` has `folder` on its `PYTHONPATH`, also where the command
/// itself sets that.
void keep_on_python_path(os::Launch& launch, const std::string& folder);

}  // namespace pyext::exec
