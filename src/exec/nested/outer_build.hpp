#pragma once

#include <optional>
#include <string>

#include "exec/command/action.hpp"

namespace pyext::exec {

/// A build, as the processes below its CMake, make or ninja see it: `pyext launch`, and `cython`.
/// The same serves below a wrapper.
struct OuterBuild {
    std::string folder{};      ///< Its shared folder.
    std::string steps_file{};  ///< Where the processes below leave their steps.
    std::string slots_file{};  ///< Where they lock their slots.
    os::Environment settings{};
    unsigned slots = 0;  ///< Those that the processes below share; 0 if they have one already.
    bool force = false;
    std::string package_folder{};
    std::string build_folder{};
    Strings environment_folders{};
    std::string copy_folder{};

    /// The one that `environment` leads to, if it is still running.
    [[nodiscard]] static std::optional<OuterBuild> find(const os::Environment& environment);
    /// Gives the variables that lead to this one.
    [[nodiscard]] os::Environment publish() const;

    [[nodiscard]] std::string encode() const;
    [[nodiscard]] static std::optional<OuterBuild> decode(std::string_view bytes);
};

/// The words to put before a compiler; empty if the `pyext` executable cannot be found.
[[nodiscard]] Strings launcher_command(const Context& context);

}  // namespace pyext::exec
