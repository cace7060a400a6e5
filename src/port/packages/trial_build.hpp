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

struct TrialSource {
    std::string path;            ///< Of an archive or a folder.
    std::string subdirectory{};  ///< Of an archive: where its project is.
    bool is_clone = false;       ///< A folder in somebody else's repository, and not the user's.
};

/// Builds `source` into the empty `folder`. It redirects this process's output, so call it in a
/// fork.
void run_trial_build(const Context& context, const TrialSource& source, const std::string& folder);

/// The bytes of C that building `sdist` may compile, by the names and sizes of its members.
[[nodiscard]] std::uint64_t compiled_size(const std::string& sdist);

}  // namespace pyext::port
