#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/environment.hpp"
#include "toolchain/invocation.hpp"

/// The parts of an nvcc command that are not on its command line.
namespace pyext::toolchain {

/// What a shell script runs in front of its own arguments, if all that it does is to start nvcc.
[[nodiscard]] std::optional<Strings> forwarded_nvcc(std::string_view script);

/// The same command without such a script, and with the words of its options files. What is not
/// understood stays. `argv` starts with nvcc.
[[nodiscard]] Strings expand_nvcc_command(Strings argv, const std::string& directory,
                                          const os::Environment& environment);

/// The name of a variable that adds flags of which the cache would have to know; else empty.
[[nodiscard]] std::string unsupported_nvcc_variable(const os::Environment& environment);

}  // namespace pyext::toolchain
