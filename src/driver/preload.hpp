#pragma once

#include <string>
#include <string_view>

#include "os/environment.hpp"

/// The libraries in src/takeover, as `LD_PRELOAD` names them.
namespace pyext::driver {

/// Adds the `library` of `package` to `variables`, and gives `folder` its link to `executable`.
void add_preload(os::Environment& variables, const std::string& package, std::string_view library,
                 const std::string& folder, const std::string& executable);

/// Takes `library` out of this process's variables. False if it was not there.
bool remove_preload(std::string_view library);

}  // namespace pyext::driver
