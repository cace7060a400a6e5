#pragma once

#include <cstdint>
#include <string>

namespace pyext::toolchain {

/// Stored as numbers: add to the end.
enum class ProgramKind : std::uint8_t {
    unknown,
    gcc,
    clang,
    tool,                 ///< What a driver runs: the compiler proper, an assembler or a linker.
    link_time_optimiser,  ///< GCC's, which runs its jobs through make.
    nvcc,
    device_tool,  ///< What nvcc runs besides the host compiler.
};
inline constexpr ProgramKind last_program_kind = ProgramKind::device_tool;

/// What the executable `file` is, by its content. A script is unknown, whatever it is called.
[[nodiscard]] ProgramKind recognise_program(const std::string& file);

}  // namespace pyext::toolchain
