#pragma once

#include <cstdint>
#include <string_view>

/// What GCC's and Clang's flags mean for running a command ahead or remembering its result. Files
/// that a flag makes the compiler read need no row, since they are seen being read.
namespace pyext::toolchain {

enum class FlagRole : std::uint8_t {
    plain,
    compile_only,
    other_mode,  ///< The command makes neither an object nor a linked file.
    output,
    search_path,  ///< Its value is a path that reaches the output only where prefix maps apply.
    prefix_map,
    dependencies,
    dependency_file,
    dependency_target,
    debug,
    no_debug,
    opaque_output,  ///< Compresses parts of the output, so that it cannot be searched for paths.
    host_processor,
    passed_on,    ///< Carries flags for the preprocessor, the assembler or the linker.
    unsupported,  ///< Writes further files, or makes the output depend on its own path.
};

enum class FlagForm : std::uint8_t {
    exact,
    prefix,    ///< Anything may follow in the same word.
    separate,  ///< Its value is the next word.
    either,    ///< Its value is the rest of the word, or else the next word.
};

struct Flag {
    std::string_view name;
    FlagForm form;
    FlagRole role;
};

/// The row for `word`; a plain one if there is none.
[[nodiscard]] Flag find_flag(std::string_view word);

/// Whether a flag for the preprocessor, assembler or linker writes further files or varies by run.
[[nodiscard]] bool is_unsupported_tool_flag(std::string_view word);

enum class ProgramRole : std::uint8_t {
    unknown,
    toolchain,  ///< A compiler, assembler or linker, or a part of one.
    caching_launcher,
    remote_launcher,
    python,
};

/// By name: the folder, a target prefix and a version suffix make no difference.
[[nodiscard]] ProgramRole program_role(std::string_view program);

}  // namespace pyext::toolchain
