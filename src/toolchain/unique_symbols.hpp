#pragma once

#include <set>
#include <string>

namespace pyext::toolchain {

/// Gives those of `names` that `library` exports the binding `STB_GNU_UNIQUE`, which no tool can.
/// False if it cannot read the file.
[[nodiscard]] bool make_symbols_unique(const std::string& library,
                                       const std::set<std::string, std::less<>>& names);

}  // namespace pyext::toolchain
