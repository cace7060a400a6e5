#pragma once

#include <optional>
#include <string>
#include <vector>

#include "interpreters/target.hpp"

/// The Pythons on this machine, found and identified without running them.
namespace pyext::interpreters {

/// The version and ABI flags that an executable holds, such as "3.13t"; nothing for a script, or
/// for what is no CPython 3.
[[nodiscard]] std::optional<std::string> read_python_version(const std::string& executable);

/// The version in the name of a library such as `libpython3.11.so.1.0`.
[[nodiscard]] std::optional<std::string> version_in_name(const std::string& name);

/// The interpreter of the activated venv or conda environment.
[[nodiscard]] std::optional<std::string> active_python();

/// The folders in which `python` may find installed packages. They need not exist.
[[nodiscard]] Strings package_folders(const TargetPython& python);

/// Each installation once: the active environment's, those on `PATH`, then pyenv's and uv's.
[[nodiscard]] std::vector<TargetPython> installed_pythons();

}  // namespace pyext::interpreters
