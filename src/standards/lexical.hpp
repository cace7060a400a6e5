#pragma once

#include <string>
#include <string_view>

#include "os/text.hpp"

/// The words and lines that several packaging formats share.
namespace pyext::standards {

/// Python's `\w`, taking every character outside ASCII for a letter.
[[nodiscard]] constexpr bool is_word(char c) {
    return text::is_alnum(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

[[nodiscard]] bool is_identifier(std::string_view name);

/// Identifiers joined by single dots.
[[nodiscard]] bool is_dotted_identifier(std::string_view name);

/// The stripped lines of `source` that are neither empty nor `#` comments.
[[nodiscard]] Strings content_lines(std::string_view source);

/// Counts the names that are written or kept once for each item below them, since a short input
/// can ask for any amount of such text. Throws past 32 MiB.
class RepeatedText {
public:
    explicit RepeatedText(std::string_view subject) : subject_(subject) {}
    void add(std::string_view name, std::size_t times = 1);

private:
    std::string_view subject_;
    std::size_t bytes_ = 0;
};

/// Without the end of a text that is too long for a message.
[[nodiscard]] std::string shortened(std::string_view source);
/// Likewise, and `text::quoted`.
[[nodiscard]] std::string excerpt(std::string_view source);

}  // namespace pyext::standards
