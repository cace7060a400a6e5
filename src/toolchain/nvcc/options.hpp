#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "toolchain/invocation.hpp"

/// nvcc has a command-line syntax of its own, in which most of GCC's flags mean something else.
namespace pyext::toolchain {

enum class NvccRole : std::uint8_t {
    plain,
    input,
    compile_only,
    device_link,
    other_mode,  ///< The command makes neither an object nor a linked file.
    output,
    search_path,
    language,
    architecture,
    device_debug,
    host_flags,    ///< Its value holds flags for the host compiler.
    linker_flags,  ///< And for the linker.
    options_file,
    all_dependencies,
    user_dependencies,
    dependency_file,
    dependency_target,
    phony_targets,
    unknown,  ///< nvcc may be told to pass it on to the host compiler.
    unsupported,
};

struct NvccOption {
    NvccRole role;
    std::size_t word;  ///< Where it starts.
    ValuePlace value;  ///< For an option without one, the word itself.
};

/// The options and inputs that follow the first `program_words` of `argv`.
[[nodiscard]] std::vector<NvccOption> read_nvcc_options(const Strings& argv,
                                                        std::size_t program_words);

[[nodiscard]] Invocation analyse_nvcc(const Strings& argv, std::size_t program_words);

}  // namespace pyext::toolchain
