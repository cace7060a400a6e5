#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <string>
#include <thread>

#include "os/descriptor.hpp"
#include "os/process.hpp"

namespace pyext::os {

struct Exit {
    int status = 0;                 ///< The exit status, or minus the number of the signal.
    std::uint64_t peak_memory = 0;  ///< Of the largest of its processes, in bytes.
};

/// A running command that the script cannot see. It is the child of a monitor, a process that no
/// plain `wait` returns and whose end sends no SIGCHLD. So the script never reaps the command, and
/// may ignore that signal. The monitor stops the command if this process dies.
///
/// The command inherits limits, umask and priority as they are now.
class ChildProcess {
public:
    explicit ChildProcess(const Launch& launch);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    /// Stops the command, with its process group if it leads one, unless it was seen to end.
    ~ChildProcess();

    /// Can be read once the command has ended.
    [[nodiscard]] int descriptor() const { return reports_.reader.get(); }
    /// Throws `ErrorKind::exec` if it could not start.
    [[nodiscard]] Exit wait();

private:
    class Spawn;

    void reap();

    std::string program_;
    Pipe reports_ = make_pipe();
    std::unique_ptr<Spawn> spawn_;
    std::thread thread_;
    pid_t monitor_ = 0;
};

}  // namespace pyext::os
