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
    passed_on,  ///< Carries flags for the preprocessor, the assembler or the linker.
    language,
    records_command,  ///< Clang, unlike GCC, puts the output's path into the output.
    modules,          ///< Sources read files that earlier ones have written. Also unsupported.
    /// Any flag without a row. It may write further files, load code, or record the output's path.
    unsupported,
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

/// The row for `word`; an unsupported one if there is none.
[[nodiscard]] Flag find_flag(std::string_view word);

/// Whether a word for the preprocessor, assembler or linker is a value, or a flag that is known to
/// write no further file and to give the same result each time.
[[nodiscard]] bool is_known_tool_word(std::string_view word);

enum class ProgramRole : std::uint8_t {
    unknown,
    toolchain,  ///< A compiler, assembler or linker, or a part of one.
    caching_launcher,
    remote_launcher,
};

/// By name, which is enough to parse a command but not to trust it: the folder, a target prefix and
/// a version suffix make no difference.
[[nodiscard]] ProgramRole program_role(std::string_view program);

}  // namespace pyext::toolchain
