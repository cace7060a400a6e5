#pragma once

#include <string>
#include <vector>

#include "os/descriptor.hpp"
#include "os/environment.hpp"
#include "os/text.hpp"
#include "sandbox/policy/limits.hpp"
#include "sandbox/policy/policy.hpp"
#include "sandbox/workspace.hpp"

namespace pyext::sandbox {

/// Everything needed to start a command under one back end.
struct Plan {
    const Policy& policy;
    const Workspace& workspace;
    const Limits& limits;
    const os::Descriptor& refusing_filter;
    Backend backend;
    std::string project;  ///< The real tree, from which no helper program may come.
    Strings argv;         ///< The first word is an absolute path.
    std::string directory;
    os::Environment environment;
};

/// Turns a newly forked process into the confined command.
class Launcher {
public:
    /// The writing ends of pipes. `channel` may be -1.
    struct Outputs {
        int output = -1;
        int errors = -1;
        int channel = -1;
    };

    /// Throws `ErrorKind::platform` if the back end is plainly absent.
    explicit Launcher(const Plan& plan);

    /// How many programs are run to set the sandbox up before the command is, and how many
    /// processes stay behind.
    [[nodiscard]] unsigned helper_programs() const { return is_bubblewrap() ? 1 : 0; }
    [[nodiscard]] unsigned helper_processes() const { return is_bubblewrap() ? 2 : 0; }

    /// Sends the seccomp listener through the socket `handover` and runs the command. On failure,
    /// writes the reason to `outputs.errors` and exits.
    [[noreturn]] void become_command(const Outputs& outputs, int handover) const;

private:
    [[nodiscard]] bool is_bubblewrap() const { return plan_.backend == Backend::namespaces; }
    void confine_and_execute(const Outputs& outputs, int handover) const;

    const Plan& plan_;
    Strings argv_;
    os::Descriptor landlock_rules_;
    os::Descriptor watching_filter_;
    std::vector<os::Descriptor> copied_files_;
};

/// The other side of the handover. The result is not open if the sender failed first.
[[nodiscard]] os::Descriptor receive_listener(const os::Descriptor& handover);

}  // namespace pyext::sandbox
