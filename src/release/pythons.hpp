#pragma once

#include "release/compilers.hpp"

namespace pyext::release {

struct PythonChoice {
    /// Oldest first, and free-threaded ones last. An executable is there only if the user named it.
    std::vector<interpreters::TargetPython> chosen{};
    Strings left_out{};  ///< Versions that pyext does not serve.
};

/// Those that the options name, or else all that `requires_python` allows. Throws
/// `ErrorKind::usage` if one of the former is not allowed, or none is left.
[[nodiscard]] PythonChoice choose_pythons(const Options& options,
                                          const std::string& requires_python);

/// One that can run the release's own tools.
[[nodiscard]] interpreters::TargetPython python_for_tools(const Options& options);

/// The prefix of conda-forge's Python.
[[nodiscard]] std::string fetch_python(const std::string& version, const Architecture& architecture,
                                       const Policy& policy, Conda& conda);

/// `wanted` with an executable: one on this machine whose headers `tools` can use, or else a
/// fetched one.
[[nodiscard]] interpreters::TargetPython provide_python(interpreters::TargetPython wanted,
                                                        const Toolchain& tools, Conda& conda);

/// Where the installation of `python` has `Python.h`, if it follows the usual layout.
[[nodiscard]] std::string headers_of(const interpreters::TargetPython& python);

}  // namespace pyext::release
