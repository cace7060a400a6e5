#pragma once

#include <string_view>

#include "release/wheel.hpp"

/// A new GCC's libstdc++ is newer than the manylinux policies allow. A module may have a private
/// copy of it only if no C++ object passes between that module and another file.
namespace pyext::release {

/// With these, neither the runtime's symbols nor the module's own instances of its templates are
/// exchanged with another libstdc++ in the process.
inline constexpr std::string_view private_runtime_flags =
    "-static-libstdc++ -Wl,--exclude-libs,libstdc++.a -Wl,-Bsymbolic -Wl,--gc-sections";

/// Whether a binary of `wheel` needs a newer shared libstdc++ than `policy` allows.
[[nodiscard]] bool needs_newer_runtime(const UnpackedWheel& wheel, const Policy& policy);

/// The first binary that takes a C++ symbol from a library other than libstdc++; empty if none
/// does.
[[nodiscard]] std::string binary_sharing_cxx(const UnpackedWheel& wheel, const Toolchain& tools);

}  // namespace pyext::release
