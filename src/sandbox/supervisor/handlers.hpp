#pragma once

#include <sys/types.h>

#include "sandbox/policy/limits.hpp"
#include "sandbox/policy/policy.hpp"
#include "sandbox/supervisor/access_log.hpp"
#include "sandbox/supervisor/call.hpp"
#include "sandbox/workspace.hpp"

/// The supervisor's answers to watched calls. Each handler answers its call, or throws
/// `Error::system` with the code that the call should fail with.
namespace pyext::sandbox {

struct Supervision {
    const Policy& policy;
    const Workspace& workspace;
    const Limits& limits;
    Backend backend;
    pid_t reaper;
    AccessLog& attempts;

    /// Whether the real path, as the build sees it, is in a folder that nobody else uses.
    [[nodiscard]] bool is_private(const std::string& place) const {
        if (const auto access = policy.access_to(place)) {
            return access == Access::own;
        }
        if (backend == Backend::namespaces) {
            return place.starts_with("/tmp/") || place.starts_with("/dev/shm/");
        }
        return place.starts_with(workspace.shared_memory() + "/") ||
               place.starts_with(workspace.system_temporary() + "/");
    }
};

// In file_calls.cpp.
void handle_open(const Supervision& supervision, const Call& call, const WatchedCall& row);
void handle_change(const Supervision& supervision, const Call& call, const WatchedCall& row);
void handle_execute(const Supervision& supervision, const Call& call, const WatchedCall& row);

// In attribute_calls.cpp.
void handle_attributes(const Supervision& supervision, const Call& call, const WatchedCall& row);

// In socket_calls.cpp.
void handle_make_socket(const Supervision& supervision, const Call& call);
void handle_connect(const Supervision& supervision, const Call& call);
void handle_address(const Supervision& supervision, const Call& call, const WatchedCall& row);

// In process_calls.cpp.
void handle_process(const Supervision& supervision, const Call& call, const WatchedCall& row);

}  // namespace pyext::sandbox
