#pragma once

#include <functional>
#include <string>

#include "cli/isolated/installer.hpp"
#include "cli/isolated/kept_folders.hpp"

namespace pyext::cli {

/// One try at a build with `--isolated`.
struct IsolatedTry {
    TargetPython python;      ///< Of the environment.
    Strings installed;        ///< The requirements that it was made for.
    bool is_restart = false;  ///< Whether a try before it has asked for them.

    /// Writes `installed` to the file `requirements` in `folder`. The build adds what it lacks to
    /// that file, and stops. Gives the variables that the build needs.
    [[nodiscard]] os::Environment prepare(const std::string& folder) const;
};

struct IsolatedOutcome {
    int status = 0;
    Strings requirements{};  ///< As the file has them afterwards.
};

/// Builds `source`, a folder or an sdist, in an environment that has just what it asks for. That is
/// learnt by trying, so nothing of the project is read here, and it is remembered.
[[nodiscard]] int build_isolated(const TargetPython& target, const settings::Settings& settings,
                                 const std::string& source,
                                 const std::function<IsolatedOutcome(const IsolatedTry&)>& attempt);

}  // namespace pyext::cli
