#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "os/text.hpp"

namespace pyext::sandbox {

enum class EventKind : std::uint8_t {
    read,     ///< Open a file or folder for reading.
    write,    ///< Create, change, rename or remove one, or set its mode, owner or times.
    execute,  ///< Run a program. A search of `PATH` makes one attempt for each folder.
    connect,  ///< Connect or send to an address.
    listen,   ///< Bind an address.
    signal,   ///< Signal or adjust a process outside. Only `landlock` lets a build name one.
};

struct ProcessNumbers {
    pid_t inside = 0;   ///< As its own `getpid` gives it.
    pid_t outside = 0;  ///< As the observer's `kill` takes it.
};

/// One attempt by a process inside the sandbox.
struct Event {
    EventKind action = EventKind::read;
    /// An absolute, normalised path as the process spelled it; or "HOST:PORT", "[HOST]:PORT", the
    /// path of a Unix socket, "@NAME" for an abstract one, or a process number.
    std::string target;
    /// Whether the sandbox permits it. It may still fail, for instance on a missing file.
    bool allowed = false;
    /// For a path, where its links lead.
    std::string real{};
    pid_t thread = 0;  ///< As its own `gettid` gives it.
    /// The process, then its parent and so on, as they were at the thread's first attempt. Valid
    /// during `on_event`.
    std::span<const ProcessNumbers> lineage{};
    Strings argv{};           ///< For `execute`.
    std::string directory{};  ///< For `execute`.
};

/// Watches a build from outside, on the thread that called `Sandbox::run`. The process waits until
/// `on_event` returns. A thread racing its own call can disguise a path here, though it gains no
/// access by that.
class Observer {
public:
    Observer() = default;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    virtual ~Observer() = default;

    virtual void on_event(const Event& event) = 0;
    /// Untrusted bytes written to `channel_descriptor`, in pieces of any size and without bound.
    /// What a process wrote before an attempt is delivered before that attempt's event.
    virtual void on_channel(std::string_view bytes) = 0;
};

/// An observed command finds the writing end of a pipe here.
inline constexpr int channel_descriptor = 3;

}  // namespace pyext::sandbox
