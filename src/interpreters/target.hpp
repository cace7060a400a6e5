#pragma once

#include <string>

#include "settings/settings.hpp"

namespace pyext::interpreters {

/// The Python that extensions are built for.
struct TargetPython {
    std::string executable;  ///< Absolute, with links kept: they are what selects a venv.
    std::string version;     ///< With any ABI flags, such as "3.11" or "3.13t".

    /// 11 for "3.11".
    [[nodiscard]] int minor() const {
        return static_cast<int>(
            text::to_integer(text::strip(text::partition(version, ".").after, "dmt")).value_or(0));
    }
};

/// The `python` setting; else the interpreter of the environment that pyext is installed in, unless
/// that is a tool's own; else the active environment's; else `python3` on `PATH`. Usually runs
/// nothing. Throws `ErrorKind::usage`.
[[nodiscard]] TargetPython find_target(const settings::Settings& settings);

/// The folder of the `pyext` package that belongs to this executable. Throws `ErrorKind::usage`.
[[nodiscard]] std::string find_package();
/// The version and the file of each engine in it, oldest first.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> installed_engines();

[[nodiscard]] bool has_engine(const TargetPython& target);
/// The engine module for `target`; its folder is the `pyext` package. Throws `ErrorKind::usage`,
/// with the command that installs one.
[[nodiscard]] std::string find_engine(const TargetPython& target);

}  // namespace pyext::interpreters
