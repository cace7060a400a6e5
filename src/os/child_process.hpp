#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>

#include "os/process.hpp"
#include "os/shared_memory.hpp"

namespace pyext::os {

struct Exit {
    int status = 0;                 ///< The exit status, or minus the number of the signal.
    std::uint64_t peak_memory = 0;  ///< Of the largest of its processes, in bytes.
};

/// A running command that the script cannot see. It is the child of a monitor, a fork of this
/// process that no plain `wait` returns and whose end sends no SIGCHLD. So the script never reaps
/// the command, and may ignore that signal. The monitor stops the command if this process dies.
///
/// The command inherits limits, umask and priority as they are now. Use it from one thread, which
/// must outlast it.
class ChildProcess {
public:
    explicit ChildProcess(const Launch& launch);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    /// Stops the command, with its process group if it leads one, unless it was seen to end.
    ~ChildProcess();

    /// Nothing while it runs. These throw `ErrorKind::exec` if it could not start.
    [[nodiscard]] std::optional<Exit> poll();
    [[nodiscard]] Exit wait();

private:
    [[nodiscard]] std::optional<Exit> collect(int options);

    std::string program_;
    SharedMemory report_;
    pid_t monitor_ = 0;
};

}  // namespace pyext::os
