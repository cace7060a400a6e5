#pragma once

#include <string>

#include "os/text.hpp"

namespace pyext::project {

/// The [build-system] table, with the defaults that pip gives to a project without one.
struct BuildSystem {
    Strings requirements{};  ///< Without pyext itself.
    std::string backend = "setuptools.build_meta:__legacy__";
    Strings backend_path{};  ///< Absolute, and inside the project.
};

/// From the pyproject.toml of the current folder. Throws `ErrorKind::invalid_config`.
[[nodiscard]] BuildSystem read_build_system();

/// The name and version of the project in `folder`, as far as its PKG-INFO or its
/// pyproject.toml state them.
[[nodiscard]] std::string declared_name(const std::string& folder);

/// Whether that name leads to pyext's own backend.
[[nodiscard]] inline bool is_own_backend(std::string_view backend) {
    return backend.starts_with("setuptools.") || backend.starts_with("pyext.");
}

}  // namespace pyext::project
