#pragma once

#include <cstdint>

#include "exec/schedule/pool.hpp"
#include "exec/shared_folder.hpp"
#include "os/process.hpp"

/// Recognises the build tools among the programs that a script starts.
namespace pyext::exec {

enum class BuildTool : std::uint8_t { none, cargo, make_or_ninja, cmake };

/// The last of these that `argv` may run, itself or as a shell line.
[[nodiscard]] BuildTool build_tool_in(const Strings& argv);

/// If `launch` starts a build tool that may run in parallel, lets it and its children share the
/// pool's slots.
void offer_jobserver(os::Launch& launch, const Context& context, Pool& pool, SharedFolder& folder);

}  // namespace pyext::exec
