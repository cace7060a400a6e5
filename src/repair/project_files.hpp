#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "os/text.hpp"

namespace pyext::repair {

/// The files below `folder` whose names `wanted` accepts, sorted. Hidden folders, environments and
/// links are passed over.
[[nodiscard]] Strings project_files(const std::string& folder,
                                    const std::function<bool(const std::string&)>& wanted);

/// Removes the folders below `project` that hold only what was made after `start_ns`, such as
/// build/. A file that was there before is never lost, wherever it has been moved.
void remove_new_folders(const std::string& project, std::int64_t start_ns);
/// The same for object files and static libraries, wherever they are.
void remove_new_objects(const std::string& project, std::int64_t start_ns);

}  // namespace pyext::repair
