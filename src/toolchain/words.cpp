#include "toolchain/words.hpp"

#include <fmt/format.h>

#include <optional>

#include "os/error.hpp"

namespace pyext::toolchain {
namespace {

std::size_t closing_quote(std::string_view text, std::size_t opening) {
    for (std::size_t at = opening + 1; at < text.size(); ++at) {
        if (text[at] == '\\') {
            ++at;
        } else if (text[at] == text[opening]) {
            return at;
        }
    }
    throw Error(ErrorKind::value, fmt::format("the {} quote is never closed in: {}", text[opening],
                                              text::printable(text)));
}

}  // namespace

Strings split_quoted(std::string_view text) {
    text = text::strip(text);
    Strings words;
    std::optional<std::string> word;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char next = text[at];
        if (text::is_space(next)) {
            if (word) {
                words.push_back(std::move(*word));
            }
            word.reset();
            continue;
        }
        if (!word) {
            word.emplace();
        }
        if (next == '\\') {
            *word += text.substr(++at, 1);
        } else if (next == '\'' || next == '"') {
            const std::size_t end = closing_quote(text, at);
            *word += text.substr(at + 1, end - at - 1);
            at = end;
        } else {
            *word += next;
        }
    }
    if (word) {
        words.push_back(std::move(*word));
    }
    return words;
}

}  // namespace pyext::toolchain
