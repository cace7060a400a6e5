#include <fmt/core.h>

#include <algorithm>

#include "os/text.hpp"

namespace pyext::text {
namespace {

/// C0 and C1 controls, the invisible byte-order mark, and the bidirectional overrides that can make
/// text read as other text.
bool is_control(std::string_view character) {
    const auto first = static_cast<unsigned char>(character[0]);
    if (character.size() == 1) {
        return first < 0x20 || first == 0x7f;
    }
    const auto second = static_cast<unsigned char>(character[1]);
    const auto last = static_cast<unsigned char>(character.back());
    return (first == 0xc2 && second < 0xa0) || character == "\ufeff" ||
           (first == 0xe2 && second == 0x80 && last >= 0xaa && last <= 0xae) ||
           (first == 0xe2 && second == 0x81 && last >= 0xa6 && last <= 0xa9);
}

std::string escape_byte(char c) {
    switch (c) {
        case '\n':
            return "\\n";
        case '\r':
            return "\\r";
        case '\t':
            return "\\t";
        default:
            return fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    }
}

bool needs_no_quotes(std::string_view word) {
    return !word.empty() && std::ranges::all_of(word, [](char c) {
        return is_alnum(c) || contains("@%+=:,./-_", std::string_view(&c, 1));
    });
}

}  // namespace

std::size_t character_length(std::string_view text) {
    if (text.empty()) {
        return 0;
    }
    const auto first = static_cast<unsigned char>(text[0]);
    if (first < 0x80) {
        return 1;
    }
    const std::size_t length = 2 + (first >= 0xe0 ? 1 : 0) + (first >= 0xf0 ? 1 : 0);
    if (first < 0xc2 || first > 0xf4 || text.size() < length) {
        return 0;
    }
    const auto second = static_cast<unsigned char>(text[1]);
    const bool overlong = (first == 0xe0 && second < 0xa0) || (first == 0xf0 && second < 0x90);
    const bool unassignable = (first == 0xed && second > 0x9f) || (first == 0xf4 && second > 0x8f);
    const bool continued = std::ranges::all_of(text.substr(1, length - 1), [](char c) {
        return (static_cast<unsigned char>(c) & 0xc0U) == 0x80;
    });
    return continued && !overlong && !unassignable ? length : 0;
}

bool is_utf8(std::string_view text) {
    const auto rest = std::ranges::find_if(text, [](unsigned char byte) { return byte >= 0x80; });
    text = {rest, text.end()};
    while (const std::size_t length = character_length(text)) {
        text.remove_prefix(length);
    }
    return text.empty();
}

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        const std::string_view character = text.substr(0, std::max<std::size_t>(length, 1));
        if (length != 0 && !is_control(character)) {
            result += character;
        } else {
            for (const char c : character) {
                result += escape_byte(c);
            }
        }
        text.remove_prefix(character.size());
    }
    return result;
}

std::string quoted(std::string_view text) { return "'" + printable(text) + "'"; }

std::string display_command(const Strings& argv) {
    Strings words;
    for (const std::string& word : argv) {
        words.push_back(needs_no_quotes(word) ? word : text::quoted(replace(word, "'", R"('\'')")));
    }
    return join(words, " ");
}

}  // namespace pyext::text
