#pragma once

#include <optional>
#include <string>

#include "settings/settings.hpp"

namespace pyext::cli {

/// The Python that extensions are built for.
struct TargetPython {
    std::string executable;  ///< Absolute, with links kept: they are what selects a venv.
    std::string version;     ///< With any ABI flags, such as "3.11" or "3.13t".
};

/// The `python` setting, else the interpreter of the environment that pyext is installed in, else
/// `python3` on `PATH`. Usually runs nothing. Throws `ErrorKind::usage`.
[[nodiscard]] TargetPython find_target(const settings::Settings& settings);

/// The version in a name such as `python3.11` or `libpython3.11.so.1.0`.
[[nodiscard]] std::optional<std::string> version_in_name(const std::string& name);

/// The engine module for `target`; its folder is the `pyext` package. Throws `ErrorKind::usage`,
/// with the command that installs one.
[[nodiscard]] std::string find_engine(const TargetPython& target);

}  // namespace pyext::cli
