#include "project/setup_cfg/aliases.hpp"

#include <algorithm>
#include <optional>

#include "os/error.hpp"

namespace pyext::project {
namespace {

char take_character(std::string_view& rest) {
    const char first = rest.front();
    rest.remove_prefix(1);
    return first;
}

/// Reads through the closing `quote`; nothing if there is none.
std::optional<std::string> take_quoted(std::string_view& rest, char quote) {
    std::string content;
    while (!rest.empty()) {
        const char c = take_character(rest);
        if (c == quote) {
            return content;
        }
        const bool escapes =
            quote == '"' && c == '\\' && (rest.starts_with('"') || rest.starts_with('\\'));
        content += escapes ? take_character(rest) : c;
    }
    return std::nullopt;
}

}  // namespace

Strings split_alias(std::string_view name, std::string_view definition) {
    const auto fault = [name](const char* why) {
        return Error(ErrorKind::option, "the alias " + text::quoted(name) + why);
    };
    Strings words;
    bool is_in_word = false;
    for (std::string_view rest = definition; !rest.empty();) {
        const char c = take_character(rest);
        if (c == '#' || text::is_space(c)) {
            rest = c == '#' ? text::partition(rest, "\n").after : rest;
            is_in_word = false;
            continue;
        }
        if (!is_in_word) {
            words.emplace_back();
            is_in_word = true;
        }
        if (c == '\'' || c == '"') {
            const auto content = take_quoted(rest, c);
            if (!content) {
                throw fault(" has a quote that is never closed");
            }
            words.back() += *content;
        } else {
            words.back() += c == '\\' && !rest.empty() ? take_character(rest) : c;
        }
    }
    if (words.empty()) {
        throw fault(" is empty");
    }
    return words;
}

std::string quote_word(std::string_view word) {
    const auto is_special = [](char c) {
        return text::is_space(c) || c == '\'' || c == '"' || c == '\\' || c == '#';
    };
    if (!word.empty() && std::ranges::none_of(word, is_special)) {
        return std::string(word);
    }
    return "'" + text::replace(word, "'", "'\\''") + "'";
}

}  // namespace pyext::project
