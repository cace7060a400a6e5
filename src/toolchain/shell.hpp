#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/environment.hpp"
#include "os/text.hpp"

// Reads the shell lines that scripts and ninja files hold, as far as that needs no shell.
namespace pyext::toolchain {

/// The arguments that `sh -c COMMAND` would pass to its program; nothing if the command needs more
/// of a shell than its quoting, such as a variable, a pattern or a redirection.
std::optional<Strings> shell_words(std::string_view command);

/// The same for what follows the program, which may be nothing.
std::optional<Strings> shell_arguments(std::string_view arguments);

/// Whether `argv` is `sh -c LINE`, with any shell.
[[nodiscard]] bool is_shell_line(const Strings& argv);

/// Whether `word` passes unchanged through a shell, and through a list that commas separate.
[[nodiscard]] bool is_plain_word(std::string_view word);

/// `word` as one word of a shell line.
[[nodiscard]] std::string shell_quoted(std::string_view word);

struct ShellWord {
    std::string_view text;  ///< As it is written; a part of the line.
    bool is_program;
    bool is_assignment;  ///< Before a program, or after `env` or `export`.
};

/// The words of `line`, up to any here-document.
[[nodiscard]] std::vector<ShellWord> written_words(std::string_view line);

struct PlainCommand {
    Strings argv{};
    std::string directory{};
    os::Environment assignments{};  ///< Made by the line, for this command or by `export`.
};

/// The commands that running `argv` in `directory` may lead to: itself or, for `sh -c LINE`, those
/// of the line, with `cd` followed. One that needs an expansion is left out, and so is all that
/// comes after a step whose effect cannot be told, such as `cd $OUT` or a subshell.
std::vector<PlainCommand> plain_commands(const Strings& argv, const std::string& directory);

}  // namespace pyext::toolchain
