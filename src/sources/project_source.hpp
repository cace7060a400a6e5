#pragma once

#include <string>

#include "os/error.hpp"
#include "os/text.hpp"

/// The folder or sdist that `pyext build` and `pyext audit` are given.
namespace pyext::sources {

/// The files that describe a project.
[[nodiscard]] Strings project_file_names();

/// Throws unless `folder` has a file that describes a project. `name` is what the message calls it.
void require_project(const std::string& folder, const std::string& name, ErrorKind kind);

/// Unpacks into the empty folder `work`, where `archive::project_folder_in` then finds the project.
/// The project may be in a `subdirectory` of that. False after a failure, which has been reported.
[[nodiscard]] bool unpack_project(const std::string& sdist, const std::string& work,
                                  const std::string& subdirectory = "");

}  // namespace pyext::sources
