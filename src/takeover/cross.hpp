#pragma once

#include <string_view>

/// What a cross build and its preloaded library agree on.
namespace pyext::takeover {

inline constexpr std::string_view cross_library = "libpyext_cross.so";
/// What `uname` is to say.
inline constexpr const char* machine_variable = "PYEXT_CROSS_MACHINE";
/// The program that gets the command line of a program for another processor.
inline constexpr const char* emulator_variable = "PYEXT_CROSS_EMULATOR";

}  // namespace pyext::takeover
