#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pyext::repair {

/// One error or warning of GCC, Clang or Cython.
struct Diagnostic {
    std::string file;
    long long line = 0;
    bool is_error = false;
    std::string message;  ///< With ASCII quotes and no colours.
    std::string details;  ///< The source lines and notes that follow it.

    [[nodiscard]] std::string place() const;
    /// The warning that it names, as `int-conversion` for `[-Werror=int-conversion]`.
    [[nodiscard]] std::string option() const;
    /// The first thing that the message has in quotes.
    [[nodiscard]] std::string_view quoted_name() const;
};

[[nodiscard]] std::string plain_text(std::string_view output);
[[nodiscard]] std::vector<Diagnostic> read_diagnostics(std::string_view output);

/// Whether `word` is in `text` as a whole identifier.
[[nodiscard]] bool mentions_identifier(std::string_view text, std::string_view word);

}  // namespace pyext::repair
