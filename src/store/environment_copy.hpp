#pragma once

#include <string>

namespace pyext::store {

/// Copies a venv into the empty folder `to`, and makes its scripts and links name the copy. No
/// file is shared: an installer's hard links would let an edit reach the installer's own cache.
void copy_environment(const std::string& from, const std::string& to);

/// A digest that changes when anything in the venv is added, removed or written, except for the
/// byte code that Python caches. It reads no file, and so is of this very copy.
[[nodiscard]] std::string environment_state(const std::string& folder);

}  // namespace pyext::store
