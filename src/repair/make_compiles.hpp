#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/process.hpp"
#include "repair/attempt.hpp"

/// pyext does not see the compiles that make, `configure` or the script itself starts. Once such a
/// build has failed, stand-ins for the compilers hand each to pyext, which can then repair it.
namespace pyext::repair {

inline constexpr std::string_view make_compiles = "make-compiles";

/// Whether `argv` is a compiler at work, or a make or shell script that might start one.
[[nodiscard]] bool may_start_compiler(const Strings& argv);

/// Writes the stand-ins into `folder`, and has `launch` find them first. They call `pyext`, the
/// executable.
void use_compiler_stand_ins(os::Launch& launch, const std::string& folder, const std::string& pyext,
                            const Attempt& attempt);

/// What a stand-in does with the real compiler's `argv`. Gives the exit status.
[[nodiscard]] int run_repaired_compile(Strings argv, Attempt& attempt);

}  // namespace pyext::repair
