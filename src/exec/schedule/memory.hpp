#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "exec/command/child.hpp"

namespace pyext::exec {

/// The bytes that new processes can take without swapping or passing a cgroup's limit.
[[nodiscard]] std::uint64_t available_memory();

/// What the cgroup at `folder` still allows; nothing if it has no limit.
[[nodiscard]] std::optional<std::uint64_t> cgroup_headroom(const std::string& folder);

/// Whether SIGKILL, which is how the kernel frees memory, ended the command or a part of it.
[[nodiscard]] bool was_killed(const ProcessResult& ended);

}  // namespace pyext::exec
