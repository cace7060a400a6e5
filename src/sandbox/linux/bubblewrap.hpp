#pragma once

#include <string>
#include <vector>

#include "os/descriptor.hpp"
#include "os/text.hpp"
#include "sandbox/policy/policy.hpp"
#include "sandbox/workspace.hpp"

namespace pyext::sandbox {

/// `bwrap` on `PATH`, but never one from `project`. Throws `ErrorKind::platform` if there is none.
[[nodiscard]] std::string find_bubblewrap(const std::string& project);

/// The options that make bubblewrap show what `policy` grants and nothing else. It must inherit
/// the `files` that this opens, in order from `first_number`.
[[nodiscard]] Strings bubblewrap_options(const Policy& policy, const Workspace& workspace,
                                         std::vector<os::Descriptor>& files, int first_number);

}  // namespace pyext::sandbox
