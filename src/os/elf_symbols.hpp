#pragma once

#include <string>

#include "os/text.hpp"

namespace pyext::os {

/// The symbols without which a shared library cannot be loaded; none if `file` is not one.
[[nodiscard]] Strings undefined_symbols(const std::string& file);
/// Those that it offers to others.
[[nodiscard]] Strings defined_symbols(const std::string& file);

/// Whether a library that is loaded now would find `symbol`.
[[nodiscard]] bool is_defined_in_process(const std::string& symbol);

}  // namespace pyext::os
