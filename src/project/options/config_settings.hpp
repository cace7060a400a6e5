#pragma once

#include <map>
#include <string>

#include "os/environment.hpp"
#include "os/text.hpp"

namespace pyext::project {

/// PEP 517 config settings. A repeated key has several values, and a bare key has none.
using ConfigSettings = std::map<std::string, Strings>;

/// What config settings mean for one run of the script.
struct HookArguments {
    Strings global_args;        ///< Before the command.
    Strings build_args;         ///< After bdist_wheel's own.
    Strings editable_args;      ///< For editable_wheel.
    os::Environment variables;  ///< For the rows of the settings table.
};

/// Unknown keys are left to in-tree backends. A setting that governs the sandbox or the choice of
/// Python is ignored with a warning, except that `sandbox` can turn the sandbox on.
/// Throws `ErrorKind::usage` for an invalid value.
[[nodiscard]] HookArguments translate_config_settings(const ConfigSettings& config);

}  // namespace pyext::project
