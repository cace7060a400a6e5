#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/subcommand.hpp"

/// Help, the man page and shell completion, all made from the tables of options and subcommands.
namespace pyext::cli {

inline constexpr Option help_option = {"help", "", "Show this text", 'h'};
inline constexpr Option version_option = {
    "version", "", "Show pyext's version, and the Python that it builds for"};
inline constexpr Option module_option = {
    .name = "module", .value_name = "MODULE", .help = "", .short_name = 'm', .ends_options = true};

[[nodiscard]] std::string general_help();
[[nodiscard]] std::string subcommand_help(const Subcommand& subcommand);
/// Throws `ErrorKind::usage` if there is no such subcommand.
[[nodiscard]] std::string help_on(const std::string& name);
[[nodiscard]] std::string man_page();
/// The text of docs/options.md.
[[nodiscard]] std::string options_page();
/// For bash, zsh or fish. Throws `ErrorKind::usage` for any other shell.
[[nodiscard]] std::string completion_script(std::string_view shell);

}  // namespace pyext::cli
