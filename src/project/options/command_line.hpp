#pragma once

#include <string>
#include <string_view>

#include "os/text.hpp"
#include "project/options/option_parser.hpp"

/// What every setup script's command line offers, and how its words are read.
namespace pyext::project {

/// Accepted before the first command and after any.
[[nodiscard]] OptionRows global_options();
/// Accepted before the first command only.
[[nodiscard]] OptionRows leading_options();
/// Queries, such as `--version`, that print an answer instead of running commands.
[[nodiscard]] OptionRows display_options();

/// The modules of `distutils.command` and of `setuptools.command` that are commands.
[[nodiscard]] Strings distutils_commands();
[[nodiscard]] Strings setuptools_commands();

/// Throws `ErrorKind::argument` unless `word` could be the name of a command.
void check_command_name(std::string_view word);

/// False if `--no-user-cfg` comes before the first command. Config files are read before the
/// command line is parsed, so this one option is looked for early.
[[nodiscard]] bool wants_user_config(const Strings& arguments);

/// Splits at each comma, with the white space after it, and at each run of white space. As in
/// distutils, a separator at either end leaves an empty item.
[[nodiscard]] Strings split_list(std::string_view value);
/// Splits at commas and line ends into stripped items, none of them empty.
[[nodiscard]] Strings split_items(std::string_view value);

}  // namespace pyext::project
