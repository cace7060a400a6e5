#pragma once

#include <string>
#include <vector>

namespace pyext::port {

struct Frame {
    std::string file;
    int line = 0;
};

struct Traceback {
    std::vector<Frame> frames{};  ///< The deepest last.
    std::string message{};        ///< Such as "KeyError: 'x'".

    /// The dotted name that the message says is missing; empty if it says no such thing.
    [[nodiscard]] std::string missing_name() const;
};

/// Those that Python or pytest has printed in `output`. Of a chain of exceptions it gives the one
/// that tells the cause on Python 3.`minor`.
[[nodiscard]] std::vector<Traceback> tracebacks_in(const std::string& output, int minor);

}  // namespace pyext::port
