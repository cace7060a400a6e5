#pragma once

#include <sys/types.h>

#include <atomic>

#include "os/descriptor.hpp"

namespace pyext::os {

/// Ends a child when this process dies, however it dies. It is a pipe that is never written: when
/// its write end closes, the kernel sends SIGKILL to the owner of the read end. A fork of this
/// process does not hold the write end.
class Lifeline {
public:
    Lifeline();
    Lifeline(const Lifeline&) = delete;
    Lifeline& operator=(const Lifeline&) = delete;
    /// Kills nothing: a command that has ended may leave a server behind on purpose.
    ~Lifeline();

    /// What the child must inherit.
    [[nodiscard]] int child_end() const { return reader_.get(); }
    /// `target` is a process, or minus a process group.
    void attach(pid_t target) const;

private:
    Descriptor reader_;
    Descriptor writer_;
    std::atomic<int>* place_ = nullptr;
};

}  // namespace pyext::os
