#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "exec/command/action.hpp"
#include "os/temporary.hpp"

namespace pyext::exec {

/// A temporary folder for what must outlast a job but not the build, made when first needed.
/// Thread-safe.
class SharedFolder {
public:
    /// Uses another process's folder instead.
    void adopt(std::string path);

    [[nodiscard]] std::string path(const Context& context);
    [[nodiscard]] std::optional<std::string> path_if_made() const;
    void remove();

private:
    mutable std::mutex lock_;
    std::optional<os::TemporaryDirectory> owned_;
    std::optional<std::string> path_;
};

}  // namespace pyext::exec
