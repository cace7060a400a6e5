#pragma once

#include <functional>
#include <string>

#include "os/text.hpp"

namespace pyext::repair {

/// The files below `folder` whose names `wanted` accepts, sorted. Hidden folders, environments and
/// links are passed over.
[[nodiscard]] Strings project_files(const std::string& folder,
                                    const std::function<bool(const std::string&)>& wanted);

}  // namespace pyext::repair
