#pragma once

#include <string>

#include "driver/environments.hpp"
#include "driver/private_build.hpp"
#include "os/text.hpp"
#include "sandbox/results.hpp"

/// Running pyext again inside the sandbox. The functions that run it return the exit status.
namespace pyext::driver {

/// What the settings ask for, with pyext's own files readable. The project is `--project-root`,
/// which must hold `source`, or else `source` itself: a folder or an sdist.
[[nodiscard]] sandbox::Request sandbox_request(const interpreters::TargetPython& target,
                                               const settings::Settings& settings,
                                               const std::string& source);

/// `pyext --sandbox SCRIPT ARGS...`, where `command` is the script and its arguments.
[[nodiscard]] int run_script_confined(const interpreters::TargetPython& target,
                                      const settings::Settings& settings, Strings command);

/// `pyext build --sandbox`.
[[nodiscard]] IsolatedOutcome build_confined(const interpreters::TargetPython& target,
                                             const settings::Settings& settings,
                                             const BuildRequest& request,
                                             const IsolatedTry* isolation = nullptr);

/// Makes `command` run in the environment of `attempt`. Gives the folder for `requirements_in`.
[[nodiscard]] sandbox::Delivery isolate(const sandbox::Sandbox& box, sandbox::Command& command,
                                        const IsolatedTry& attempt);
[[nodiscard]] Strings requirements_in(const sandbox::Sandbox& box, const sandbox::Delivery& folder);

}  // namespace pyext::driver
