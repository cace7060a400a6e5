#pragma once

#include <optional>
#include <string>

#include "exec/workshop.hpp"

/// Other build tools that a script starts: make and ninja take their slots from pyext's jobserver,
/// and CMake's compiles come back through `pyext launch`.
namespace pyext::exec {

/// If `launch` starts a build tool, lets it and its children share the pool's slots.
void offer_jobserver(os::Launch& launch, const Context& context, Workshop& workshop);

/// The words to put before a compiler; empty if the `pyext` executable cannot be found.
[[nodiscard]] Strings launcher_command(const Context& context);

/// The variables by which launchers find this build.
[[nodiscard]] os::Environment launcher_environment(const Context& context, Workshop& workshop);

/// In a launcher: completes `context` and joins the build. False if there is none.
[[nodiscard]] bool join_outer_build(Context& context, Workshop& workshop);

/// Where launchers leave their steps.
[[nodiscard]] std::string forwarded_steps_file(const std::string& shared_folder);

}  // namespace pyext::exec
