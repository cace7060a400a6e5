#pragma once

#include "release/targets.hpp"

/// Building for another processor. This machine's Python runs the script, and describes the
/// target's; only the target's own programs are emulated.
namespace pyext::release {

/// Fetches the target's Python, and fills in how to run it.
void prepare_foreign_python(Target& target, const Options& options, Conda& conda);

/// Whether `file`, in the build environment `venv`, is of a package that has no wheel for `target`.
[[nodiscard]] bool is_for_this_machine_only(const std::string& file, const std::string& venv,
                                            const Target& target);

/// Makes `request` a build for `target`. Without qemu, the programs that it could not run are then
/// listed in the file `unrun`.
void make_cross(driver::BuildRequest& request, const Target& target, const std::string& unrun);

}  // namespace pyext::release
