#pragma once

#include <optional>
#include <string>

#include "exec/command/action.hpp"

namespace pyext::exec {

/// A build, as the processes below its CMake, make or ninja see it: `pyext launch`, and `cython`.
struct OuterBuild {
    std::string folder{};  ///< Its shared folder.
    os::Environment settings{};
    unsigned slots = 1;
    bool force = false;
    std::string package_folder{};
    std::string build_folder{};
    Strings environment_folders{};
    std::string copy_folder{};

    /// The one that `environment` leads to, if it is still running.
    [[nodiscard]] static std::optional<OuterBuild> find(const os::Environment& environment);
    /// Gives the variables that lead to this one.
    [[nodiscard]] os::Environment publish() const;

    /// Where the processes below leave their steps.
    [[nodiscard]] static std::string steps_file(const std::string& folder);
};

/// The words to put before a compiler; empty if the `pyext` executable cannot be found.
[[nodiscard]] Strings launcher_command(const Context& context);

}  // namespace pyext::exec
