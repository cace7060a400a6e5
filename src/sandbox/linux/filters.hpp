#pragma once

#include "os/descriptor.hpp"
#include "sandbox/policy/policy.hpp"

/// The two seccomp filters, each compiled into a file in memory. They are separate because
/// bubblewrap must start under the first, for the supervisor to get its listener, and can only
/// apply the second when its own set-up is done.
namespace pyext::sandbox {

/// Sends the watched calls to the supervisor.
[[nodiscard]] os::Descriptor make_watching_filter(Backend backend);
/// Refuses every call that is neither free nor watched.
[[nodiscard]] os::Descriptor make_refusing_filter(bool has_network);

/// Applies a filter to this process, which needs `no_new_privs`.
void apply_refusing_filter(const os::Descriptor& filter);
/// Returns the listener.
[[nodiscard]] os::Descriptor apply_watching_filter(const os::Descriptor& filter);

}  // namespace pyext::sandbox
