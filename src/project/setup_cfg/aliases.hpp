#pragma once

#include <string>
#include <string_view>

#include "os/text.hpp"

/// The `[aliases]` section of a config file. No shell ever sees these words.
namespace pyext::project {

/// The words that the alias `name` stands for, with a POSIX shell's quotes, backslashes and
/// comments. Throws `ErrorKind::option` if there are none or a quote is left open.
[[nodiscard]] Strings split_alias(std::string_view name, std::string_view definition);

/// `word`, spelled so that `split_alias` gives it back.
[[nodiscard]] std::string quote_word(std::string_view word);

}  // namespace pyext::project
