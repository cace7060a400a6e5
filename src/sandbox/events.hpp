#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "os/text.hpp"

namespace pyext::sandbox {

enum class Action : std::uint8_t {
    read,     ///< Open a file or folder for reading.
    write,    ///< Create, change, rename or remove one, or set its mode, owner or times.
    execute,  ///< Run a program. A search of `PATH` makes one attempt for each folder.
    connect,  ///< Connect or send to an address.
    listen,   ///< Bind an address.
    signal,   ///< Signal or adjust a process outside. Only `landlock` lets a build name one.
};

/// One attempt by a process inside the sandbox.
struct Event {
    Action action = Action::read;
    /// An absolute, normalised path as the process spelled it; or "HOST:PORT", "[HOST]:PORT", the
    /// path of a Unix socket, "@NAME" for an abstract one, or a process number.
    std::string target;
    /// Whether the sandbox permits it. It may still fail, for instance on a missing file.
    bool allowed = false;
    /// The process and its parent, numbered as `getpid` inside numbers them.
    pid_t pid = 0;
    pid_t parent = 0;
    Strings argv{};  ///< For `execute`.
};

/// Watches a build from outside, on the thread that called `Sandbox::run`. The process waits until
/// `on_event` returns. A thread racing its own call can disguise a path here, though it gains no
/// access by that.
class Observer {
public:
    Observer() = default;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    Observer(Observer&&) = delete;
    Observer& operator=(Observer&&) = delete;
    virtual ~Observer() = default;

    virtual void on_event(const Event& event) = 0;
    /// Untrusted bytes written to `channel_descriptor`, in pieces of any size and without bound.
    /// What a process wrote before an attempt is delivered before that attempt's event.
    virtual void on_channel(std::string_view bytes) = 0;
};

/// An observed command finds the writing end of a pipe here.
inline constexpr int channel_descriptor = 3;

}  // namespace pyext::sandbox
