#pragma once

#include <cstdint>
#include <string>

#include "exec/command/cancel.hpp"
#include "os/process.hpp"

namespace pyext::exec {

enum class Streams : std::uint8_t {
    captured,   ///< No input; the output is collected.
    coloured,   ///< The same, but errors go to a terminal, so that a compiler colours them.
    inherited,  ///< For commands that may run long or talk to the user.
};

struct ProcessResult {
    int status = 0;  ///< The exit status, or minus the number of the signal.
    std::string output{};
    std::string errors{};
    double start = 0;  ///< By `os::monotonic_seconds`.
    double seconds = 0;
    std::uint64_t peak_memory = 0;  ///< Of the largest of its processes, in bytes.
    /// Under `--fast`: what has failed in this link is the rest of a compile.
    bool is_late_compile = false;
};

/// Runs a command to its end. If the wait is cancelled, or if this process dies in any way, the
/// command and all its children are stopped. Throws `ErrorKind::exec` if it cannot start.
/// A command that floods the captured streams is stopped too, and fails with an error that says so.
/// `meanwhile` is called now and then while it runs.
[[nodiscard]] ProcessResult run_child(os::Launch launch, Streams streams, Cancel& cancel,
                                      const std::function<void()>& meanwhile = {});

}  // namespace pyext::exec
