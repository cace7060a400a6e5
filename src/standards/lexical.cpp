#include "standards/lexical.hpp"

#include <algorithm>

namespace pyext::standards {

bool is_identifier(std::string_view name) {
    return !name.empty() && !text::is_digit(name.front()) && std::ranges::all_of(name, is_word);
}

bool is_dotted_identifier(std::string_view name) {
    return std::ranges::all_of(text::split(name, "."), is_identifier);
}

Strings content_lines(std::string_view source) {
    Strings lines;
    for (const std::string& raw : text::splitlines(source)) {
        const std::string_view line = text::strip(raw);
        if (!line.empty() && line.front() != '#') {
            lines.emplace_back(line);
        }
    }
    return lines;
}

std::string excerpt(std::string_view source) {
    constexpr std::size_t longest = 200;
    return text::quoted(source.substr(0, longest)) + (source.size() > longest ? "..." : "");
}

}  // namespace pyext::standards
