#pragma once

#include <string>
#include <vector>

#include "repair/table.hpp"

namespace pyext::repair {

/// `argv` with those of compat/c_api's headers that `applied`, or a macro that it has from one of
/// them, calls for. `package_folder` is pyext's.
[[nodiscard]] Strings with_compat_headers(Strings argv, const std::vector<Applied>& applied,
                                          const std::string& package_folder);

}  // namespace pyext::repair
