#pragma once

#include <string>

namespace pyext::toolchain {

/// The `#include` lines with which a C++ source opens, up to the last of a header that is worth
/// precompiling; empty if it opens otherwise. Including them once more beforehand changes nothing.
/// A local header that comes first is looked into.
[[nodiscard]] std::string heavy_opening(const std::string& source);

}  // namespace pyext::toolchain
