#pragma once

#include <map>
#include <string>

#include "os/text.hpp"
#include "settings/settings.hpp"

namespace pyext::project {

/// PEP 517 config settings. A repeated key has several values, and a bare key has none.
using ConfigSettings = std::map<std::string, Strings>;

/// What config settings mean for one run of the script.
struct HookArguments {
    Strings global_args;    ///< Before the command.
    Strings build_args;     ///< After bdist_wheel's own.
    Strings editable_args;  ///< For editable_wheel.
};

/// Unknown keys are left to in-tree backends.
[[nodiscard]] HookArguments translate_config_settings(const ConfigSettings& config);

/// Applies the keys that are rows of the settings table. One that governs the sandbox or the choice
/// of Python is ignored with a warning, except that `sandbox` can turn the sandbox on.
/// Throws `ErrorKind::usage` for an invalid value.
[[nodiscard]] settings::Settings with_config_settings(const settings::Settings& before,
                                                      const ConfigSettings& config);

}  // namespace pyext::project
