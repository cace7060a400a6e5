#pragma once

#include <optional>
#include <string>

#include "interpreters/target.hpp"
#include "os/text.hpp"

namespace pyext::driver {

/// What `pyext build` is to make.
struct BuildRequest {
    std::string source;                 ///< A folder or an sdist.
    std::optional<std::string> output;  ///< The user's `--out-dir`.
    Strings kinds;                      ///< "sdist" and "wheel".
    Strings config_settings;            ///< Each as KEY=VALUE.
};

/// Builds a copy of the source, and returns the exit status. Python gets `variables` too.
[[nodiscard]] int build_in_private_folder(const interpreters::TargetPython& target,
                                          settings::Settings settings, const BuildRequest& request,
                                          const os::Environment& variables = {});

}  // namespace pyext::driver
