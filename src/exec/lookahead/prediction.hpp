#pragma once

#include <vector>

#include "os/error.hpp"
#include "toolchain/build_target.hpp"

/// Predicts a build's commands from data alone. Calling the compiler object's methods would be
/// shorter, but a script that overrides one would see the call.
namespace pyext::exec {

/// The compiles of `target` and then, if all its inputs can be told, its link.
std::vector<Strings> predict_commands(const toolchain::CompilerState& compiler,
                                      const toolchain::Target& target);

/// What `common_compile_arguments` will give for `target`.
Strings predict_common_arguments(const toolchain::CompilerState& compiler,
                                 const toolchain::Target& target);

/// The commands that make each of `objects` from the source at the same index.
std::vector<Strings> predict_compiles(const toolchain::CompilerState& compiler,
                                      const Strings& sources, const Strings& objects,
                                      const Strings& common_arguments, const Strings& after);

/// The C and C++ compiles that torch's ninja file for `target` will have, going by `model`, a
/// command from its file for another extension.
std::vector<Strings> predict_ninja_compiles(const toolchain::CompilerState& compiler,
                                            toolchain::Target target, const Strings& model);

/// The same for its CUDA sources, going by a command for `modelled`.
std::vector<Strings> predict_ninja_device_compiles(const toolchain::CompilerState& compiler,
                                                   const toolchain::Target& target,
                                                   const toolchain::Target& modelled,
                                                   const Strings& model);

/// What cannot be understood is not predicted. If it is really wrong, the build says so later.
template <typename Guess>
auto or_no_guess(const Guess& guess) -> decltype(guess()) {
    try {
        return guess();
    } catch (const Error&) {
        return {};
    }
}

}  // namespace pyext::exec
