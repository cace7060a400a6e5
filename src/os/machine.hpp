#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "os/text.hpp"

/// What this process may have of the machine.
namespace pyext::os {

/// The cores that this process may use: its affinity, cut down by any cgroup quota.
[[nodiscard]] unsigned usable_cores();

/// The folders of this process's cgroup and of its ancestors, in the unified hierarchy and in
/// version 1's hierarchy for `controller`. A limit in any of them binds.
[[nodiscard]] Strings cgroup_folders(std::string_view controller);

/// The cores that the cgroup at `folder` allows, rounded up; nothing if it has no quota.
[[nodiscard]] std::optional<unsigned> cgroup_core_quota(const std::string& folder);

/// The bytes that new processes can take without swapping or passing a cgroup's limit.
[[nodiscard]] std::uint64_t available_memory();

/// What the cgroup at `folder` still allows; nothing if it has no limit.
[[nodiscard]] std::optional<std::uint64_t> cgroup_headroom(const std::string& folder);

/// How many more descriptors this process may open.
[[nodiscard]] std::uint64_t spare_descriptors();

/// The model and features of the first processor; empty if they are unknown.
[[nodiscard]] std::string processor_identity();
/// The same, from the text of /proc/cpuinfo.
[[nodiscard]] std::string processor_identity(std::string_view cpuinfo);

}  // namespace pyext::os
