#include "os/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <span>

namespace pyext::text {
namespace {

constexpr auto wide_spaces = std::to_array<std::string_view>(
    {"\u0085", "\u00a0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005",
     "\u2006", "\u2007", "\u2008", "\u2009", "\u200a", "\u2028", "\u2029", "\u202f", "\u205f",
     "\u3000"});
constexpr auto wide_breaks = std::to_array<std::string_view>({"\u0085", "\u2028", "\u2029"});

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// Python also counts the four ASCII separator controls as white space.
bool is_narrow_space(char c) { return is_space(c) || (c >= '\x1c' && c <= '\x1f'); }

std::size_t prefix_length(std::string_view text, std::span<const std::string_view> prefixes) {
    const auto found =
        std::ranges::find_if(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
    return found == prefixes.end() ? 0 : found->size();
}

std::size_t leading_space(std::string_view text) {
    if (text.empty()) {
        return 0;
    }
    if (is_ascii(text.front())) {
        return is_narrow_space(text.front()) ? 1 : 0;
    }
    return prefix_length(text, wide_spaces);
}

std::size_t trailing_space(std::string_view text) {
    if (text.empty()) {
        return 0;
    }
    if (is_ascii(text.back())) {
        return is_narrow_space(text.back()) ? 1 : 0;
    }
    const auto* const found =
        std::ranges::find_if(wide_spaces, [&](auto space) { return text.ends_with(space); });
    return found == wide_spaces.end() ? 0 : found->size();
}

std::size_t leading_break(std::string_view text) {
    const char c = text.front();
    if (!is_ascii(c)) {
        return prefix_length(text, wide_breaks);
    }
    if (text.starts_with("\r\n")) {
        return 2;
    }
    return (c >= '\n' && c <= '\r') || (c >= '\x1c' && c <= '\x1e') ? 1 : 0;
}

std::string shift_letters(std::string_view text, char from, char to) {
    std::string result(text);
    for (char& c : result) {
        if (c >= from && c <= from + ('z' - 'a')) {
            c = static_cast<char>(c - from + to);
        }
    }
    return result;
}

std::size_t edit_distance(std::string_view left, std::string_view right) {
    std::vector<std::size_t> row(right.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char c : left) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (c == right[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string_view lstrip(std::string_view text) {
    while (const std::size_t length = leading_space(text)) {
        text.remove_prefix(length);
    }
    return text;
}

std::string_view rstrip(std::string_view text) {
    while (const std::size_t length = trailing_space(text)) {
        text.remove_suffix(length);
    }
    return text;
}

std::string_view strip(std::string_view text) { return rstrip(lstrip(text)); }

std::string_view strip(std::string_view text, std::string_view characters) {
    const std::size_t first = text.find_first_not_of(characters);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(characters) - first + 1);
}

Strings split(std::string_view text) {
    Strings pieces;
    for (text = lstrip(text); !text.empty();) {
        std::size_t end = 1;
        while (end < text.size() && leading_space(text.substr(end)) == 0) {
            ++end;
        }
        pieces.emplace_back(text.substr(0, end));
        text = lstrip(text.substr(end));
    }
    return pieces;
}

Strings split(std::string_view text, std::string_view separator) {
    Strings pieces;
    for (Partition part{.before = {}, .after = text, .found = true}; part.found;) {
        part = partition(part.after, separator);
        pieces.emplace_back(part.before);
    }
    return pieces;
}

Strings splitlines(std::string_view text) {
    Strings lines;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size();) {
        if (const std::size_t length = leading_break(text.substr(at))) {
            lines.emplace_back(text.substr(start, at - start));
            start = at += length;
        } else {
            ++at;
        }
    }
    if (start < text.size()) {
        lines.emplace_back(text.substr(start));
    }
    return lines;
}

std::string join(const Strings& pieces, std::string_view separator) {
    std::string result;
    for (const std::string& piece : pieces) {
        if (&piece != pieces.data()) {
            result += separator;
        }
        result += piece;
    }
    return result;
}

std::string replace(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (Partition part = partition(text, from);; part = partition(part.after, from)) {
        result += part.before;
        if (!part.found) {
            return result;
        }
        result += to;
    }
}

Partition partition(std::string_view text, std::string_view separator) {
    const std::size_t at = text.find(separator);
    if (at == std::string_view::npos || separator.empty()) {
        return {.before = text, .after = {}, .found = false};
    }
    return {
        .before = text.substr(0, at), .after = text.substr(at + separator.size()), .found = true};
}

Partition rpartition(std::string_view text, std::string_view separator) {
    const std::size_t at = text.rfind(separator);
    if (at == std::string_view::npos) {
        return {.before = {}, .after = text, .found = false};
    }
    return {
        .before = text.substr(0, at), .after = text.substr(at + separator.size()), .found = true};
}

std::string lower(std::string_view text) { return shift_letters(text, 'A', 'a'); }

std::string upper(std::string_view text) { return shift_letters(text, 'a', 'A'); }

bool is_among(std::string_view text, const Strings& items) {
    return std::ranges::find(items, text) != items.end();
}

std::optional<long long> to_integer(std::string_view text) {
    long long value = 0;
    const auto [stop, problem] = std::from_chars(text.begin(), text.end(), value);
    if (problem != std::errc() || stop != text.end()) {
        return std::nullopt;
    }
    return value;
}

std::string tidy_text(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    return replace(replace(text, "\r\n", "\n"), "\r", "\n");
}

std::optional<std::string> nearest(std::string_view word, const Strings& candidates) {
    const std::string wanted = lower(word);
    std::optional<std::string> best;
    std::size_t limit = std::min<std::size_t>((word.size() / 3) + 1, 3) + 1;
    for (const std::string& candidate : candidates) {
        const std::size_t distance = edit_distance(wanted, lower(candidate));
        if (distance < limit) {
            limit = distance;
            best = candidate;
        }
    }
    return best;
}

}  // namespace pyext::text
