#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "os/descriptor.hpp"

namespace pyext::sandbox {

/// Lets text and colours through to a terminal. Other control sequences are shown, not obeyed:
/// some make a terminal type an answer, or fill the clipboard.
class TerminalFilter {
public:
    /// A sequence may be split between calls.
    [[nodiscard]] std::string pass(std::string_view bytes);

private:
    std::string held_;
};

/// Copies a build's output to where it should go, on a thread of its own. The build only ever has
/// pipes: a terminal could be read from, and a log file read or emptied.
class Relay {
public:
    struct Route {
        os::Descriptor from;
        int to = -1;  ///< Nowhere, if negative.
    };

    /// `on_bytes` is shown each piece, on the relay's thread.
    Relay(std::vector<Route> routes, std::function<void(std::string_view)> on_bytes);
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;
    /// Copies what is still in the pipes.
    ~Relay();

private:
    void copy_until_stopped();

    std::vector<Route> routes_;
    std::function<void(std::string_view)> on_bytes_;
    os::Pipe stop_;
    std::thread thread_;
};

}  // namespace pyext::sandbox
