#pragma once

#include <string>
#include <unordered_map>

#include "audit/reading/bindings.hpp"

namespace pyext::audit {

/// The module's classes that stand in for a command which runs on installation, each with that
/// command: those derived from one, and those that a `cmdclass` table lists under its name.
[[nodiscard]] std::unordered_map<std::string, std::string> find_install_hooks(
    const Node& module, const Bindings& bindings);

}  // namespace pyext::audit
