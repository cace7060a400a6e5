#pragma once

#include <unistd.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sandbox/linux/launch.hpp"
#include "sandbox/supervisor/events.hpp"

namespace pyext::sandbox {

/// Who hears from a build.
struct Listeners {
    int output = STDOUT_FILENO;
    int errors = STDERR_FILENO;
    /// If set, gets both streams in their place, on another thread.
    std::function<void(std::string_view)> on_output{};
    Observer* observer = nullptr;
    /// Called when the sandbox is complete, before the command starts.
    std::function<void(Backend)> on_start{};
};

struct Outcome {
    Backend backend = Backend::namespaces;
    /// The command's, as a shell gives it; 1 if it passed a limit.
    int status = 0;
    /// Which limit was passed, and the flag that raises it.
    std::optional<std::string> exceeded{};
    /// After a failure, the distinct attempts that were denied, the latest first.
    std::vector<Event> denials{};
};

/// Runs `plan`, answering the command's watched calls, until nothing of it is left.
///
/// Throws `ErrorKind::platform`, with the reason, only if the sandbox could not be set up; the
/// command has then not started. Throws `ErrorKind::interrupted` after SIGINT, SIGTERM or SIGHUP,
/// which the caller's other threads must have blocked.
[[nodiscard]] Outcome supervise(const Plan& plan, const Listeners& listeners);

}  // namespace pyext::sandbox
