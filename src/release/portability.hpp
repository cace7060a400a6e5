#pragma once

#include "release/builds.hpp"

/// From the backend's wheel to one that an index takes. The rules are auditwheel's, abi3audit's and
/// twine's. Each function throws what they have to say.
namespace pyext::release {

/// The requirements of the environment that is called `tools` here.
[[nodiscard]] Strings tool_requirements();

struct PortableWheel {
    std::string file{};
    std::string debug_folder{};  ///< It exists only if there are debug files.
    Strings bundled{};           ///< The libraries in it, with their licences.
};

/// Copies libraries in, removes each RPATH that leads out of the wheel, and tags it.
[[nodiscard]] PortableWheel make_portable(const Workspace& workspace, const KeptEnvironment& tools,
                                          const BuiltWheel& built, const Target& target);

void check_with_twine(const KeptEnvironment& tools, const Strings& archives);
void check_stable_abi(const KeptEnvironment& tools, const std::string& wheel);

}  // namespace pyext::release
