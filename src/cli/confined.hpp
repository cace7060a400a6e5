#pragma once

#include <string>

#include "cli/target.hpp"
#include "os/text.hpp"
#include "sandbox/sandbox.hpp"

/// Running pyext again inside the sandbox. The functions that run it return the exit status.
namespace pyext::cli {

/// What the settings ask for, with pyext's own files readable. The project is `--project-root`,
/// which must hold `source`, or else `source` itself: a folder or an sdist.
[[nodiscard]] sandbox::Request sandbox_request(const TargetPython& target,
                                               const settings::Settings& settings,
                                               const std::string& source);

/// `pyext --sandbox SCRIPT ARGS...`, where `command` is the script and its arguments.
[[nodiscard]] int run_script_confined(const TargetPython& target,
                                      const settings::Settings& settings, Strings command);

/// `pyext build --sandbox`. `kinds` are "sdist" and "wheel"; `output` is the user's `--out-dir`.
[[nodiscard]] int build_confined(const TargetPython& target, const settings::Settings& settings,
                                 const std::string& source, const Strings& kinds,
                                 const std::optional<std::string>& output);

}  // namespace pyext::cli
