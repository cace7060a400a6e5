#pragma once

#include <functional>
#include <string>

#include "sources/installer.hpp"
#include "store/kept_folders.hpp"

namespace pyext::driver {

/// One try at a build with `--isolated`.
struct IsolatedTry {
    interpreters::TargetPython python;  ///< Of the environment.
    Strings installed;                  ///< The requirements that it was made for.
    bool is_restart = false;            ///< Whether a try before it has asked for them.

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
[[nodiscard]] int build_isolated(const interpreters::TargetPython& target,
                                 const settings::Settings& settings, const std::string& source,
                                 const std::function<IsolatedOutcome(const IsolatedTry&)>& attempt);

/// Whatever it builds from source is built by pyext, and confined if `settings` say so.
[[nodiscard]] sources::Installer installer_for(const interpreters::TargetPython& python,
                                               const settings::Settings& settings);

}  // namespace pyext::driver
