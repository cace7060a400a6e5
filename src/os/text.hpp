#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pyext {

using Strings = std::vector<std::string>;

/// Appends `more` to `items`.
inline void extend(Strings& items, const Strings& more) {
    items.insert(items.end(), more.begin(), more.end());
}

}  // namespace pyext

/// Text is UTF-8, in which bytes that do not decode are carried through unchanged. Functions named
/// after a method of Python's `str` behave like it, Unicode white space and line breaks included.
namespace pyext::text {

[[nodiscard]] std::string_view lstrip(std::string_view text);
[[nodiscard]] std::string_view rstrip(std::string_view text);
[[nodiscard]] std::string_view strip(std::string_view text);
[[nodiscard]] std::string_view strip(std::string_view text, std::string_view characters);

/// Splits at runs of white space; never gives an empty piece.
[[nodiscard]] Strings split(std::string_view text);
[[nodiscard]] Strings split(std::string_view text, std::string_view separator);
[[nodiscard]] Strings splitlines(std::string_view text);
[[nodiscard]] std::string join(const Strings& pieces, std::string_view separator);
[[nodiscard]] std::string replace(std::string_view text, std::string_view from,
                                  std::string_view to);

struct Partition {
    std::string_view before;
    std::string_view after;
    bool found = false;
};
[[nodiscard]] Partition partition(std::string_view text, std::string_view separator);
[[nodiscard]] Partition rpartition(std::string_view text, std::string_view separator);

/// ASCII letters only, whatever the locale.
[[nodiscard]] std::string lower(std::string_view text);
[[nodiscard]] std::string upper(std::string_view text);

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_alpha(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
[[nodiscard]] constexpr bool is_alnum(char c) { return is_digit(c) || is_alpha(c); }
[[nodiscard]] constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

[[nodiscard]] inline bool contains(std::string_view text, std::string_view piece) {
    return text.find(piece) != std::string_view::npos;
}
[[nodiscard]] bool is_among(std::string_view text, const Strings& items);

/// Whether `test` accepts one of `names`, which tables list in one string, separated by spaces.
template <typename Test>
[[nodiscard]] constexpr bool any_listed(std::string_view names, Test test) {
    while (!names.empty()) {
        const std::string_view name = names.substr(0, names.find(' '));
        if (test(name)) {
            return true;
        }
        names.remove_prefix(name.size() + (name.size() < names.size() ? 1 : 0));
    }
    return false;
}

[[nodiscard]] constexpr bool starts_with_any(std::string_view text, std::string_view starts) {
    return any_listed(starts, [&](std::string_view start) { return text.starts_with(start); });
}

/// The whole of `text` as a decimal number, or nothing.
[[nodiscard]] std::optional<long long> to_integer(std::string_view text);

/// The length of the well-formed UTF-8 character that `text` starts with, or 0.
[[nodiscard]] std::size_t character_length(std::string_view text);
[[nodiscard]] bool is_utf8(std::string_view text);

/// Drops a leading byte-order mark and turns CRLF and CR into LF.
[[nodiscard]] std::string tidy_text(std::string_view text);

/// Safe for a terminal: control characters and undecodable bytes become escapes.
[[nodiscard]] std::string printable(std::string_view text);
/// `printable`, in single quotes: how messages cite users' text.
[[nodiscard]] std::string quoted(std::string_view text);
/// An argv as a person would type it. For display only: commands never run through a shell.
[[nodiscard]] std::string display_command(const Strings& argv);

/// The candidate that `word` is most likely a misspelling of.
[[nodiscard]] std::optional<std::string> nearest(std::string_view word, const Strings& candidates);

}  // namespace pyext::text
