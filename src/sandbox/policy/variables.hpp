#pragma once

#include "os/environment.hpp"
#include "os/text.hpp"

namespace pyext::sandbox {

/// The variables of `outside` that a build inherits: the documented list, and those in `allowed`.
/// A name that ends in `*` stands for all that start with it.
[[nodiscard]] os::Environment inherited_variables(const os::Environment& outside,
                                                  const Strings& allowed);

}  // namespace pyext::sandbox
