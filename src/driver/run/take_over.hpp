#pragma once

#include "os/text.hpp"
#include "settings/settings.hpp"

namespace pyext::driver {

/// Below `pyext run`, in the place of the Python `argv`, which was about to build: runs it with
/// pyext as its setuptools, or confined, or as it is. Returns the exit status, unless the process
/// has become that Python.
[[nodiscard]] int take_over(const Strings& argv, settings::Settings settings);

/// The top-level package of the backend of the project in the current folder.
[[nodiscard]] std::string backend_package();

}  // namespace pyext::driver
