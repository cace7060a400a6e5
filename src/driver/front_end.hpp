#pragma once

#include <optional>
#include <string>

#include "os/parent_process.hpp"

namespace pyext::driver {

/// The pip, uv or build that has called a hook. It asks for requirements only once, so pyext runs
/// the same installer, on the same indexes, for those that a later repair needs.
struct FrontEnd {
    std::string installer;  ///< "pip" or "uv".
    std::string executable;
    std::string directory;
    /// What its command line and requirements files say about where packages come from.
    Strings options{};

    /// Nothing for another program, or if those options cannot all be known.
    [[nodiscard]] static std::optional<FrontEnd> of(const os::ParentProcess& process);
};

}  // namespace pyext::driver
