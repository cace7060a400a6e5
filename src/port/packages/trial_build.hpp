#pragma once

#include <cstdint>

#include "port/packages/context.hpp"

namespace pyext::port {

/// What a build has left in its folder.
struct TrialBuild {
    std::string wheel{};  ///< Empty if it has failed.
    Strings repairs{};
    std::string cause{};
    bool may_pass = false;  ///< Whether the same build could succeed another time.

    /// Throws what has kept the build from showing anything about its source.
    [[nodiscard]] static TrialBuild in(const std::string& folder);
};

/// Builds `source` into the empty `folder`. It redirects this process's output, so call it in a
/// fork.
void run_trial_build(const Context& context, const std::string& source, const std::string& folder);

/// The bytes of C that building `sdist` may compile, by the names and sizes of its members.
[[nodiscard]] std::uint64_t compiled_size(const std::string& sdist);

}  // namespace pyext::port
