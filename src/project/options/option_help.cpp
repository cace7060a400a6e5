#include "project/options/option_help.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace pyext::project {
namespace {

constexpr std::size_t help_line_width = 78;
constexpr std::size_t narrowest_help_column = 20;

using Characters = std::span<const std::string_view>;

/// One element a character, with every kind of white space as a plain space.
std::vector<std::string_view> characters_of(std::string_view text) {
    std::vector<std::string_view> characters;
    while (!text.empty()) {
        const std::size_t length = std::max<std::size_t>(text::character_length(text), 1);
        characters.push_back(text::is_space(text.front()) ? " " : text.substr(0, length));
        text.remove_prefix(length);
    }
    return characters;
}

bool may_break_between(std::string_view before, std::string_view after) {
    return (before == " ") != (after == " ") || (before == "-") != (after == "-");
}

std::size_t first_line_length(Characters rest, std::size_t width) {
    if (rest.size() <= width) {
        return rest.size();
    }
    for (std::size_t length = width; length > 0; --length) {
        if (may_break_between(rest[length - 1], rest[length])) {
            return length;
        }
    }
    return width;
}

std::string option_label(const OptionRow& row) {
    return "--" + row.name() + (row.letter ? " (-" + *row.letter + ")" : "");
}

}  // namespace

Strings wrap_text(std::string_view text, std::size_t width) {
    const auto characters = characters_of(text);
    if (characters.size() <= width) {
        return {std::string(text)};
    }
    Strings lines;
    for (Characters rest = characters; !rest.empty();) {
        const std::size_t length = first_line_length(rest, std::max<std::size_t>(width, 1));
        const Characters line = rest.first(length);
        lines.emplace_back(text::rstrip(fmt::format("{}", fmt::join(line, ""))));
        rest = rest.subspan(length);
        while (!rest.empty() && rest.front() == " ") {
            rest = rest.subspan(1);
        }
    }
    return lines;
}

Strings describe_options(const OptionRows& rows) {
    std::size_t label_width = 0;
    for (const OptionRow& row : rows) {
        label_width = std::max(label_width, option_label(row).size());
    }
    const std::size_t indent = std::min(label_width + 4, help_line_width - narrowest_help_column);
    Strings lines;
    for (const OptionRow& row : rows) {
        std::string label = option_label(row);
        for (const std::string& help : wrap_text(row.help, help_line_width - indent)) {
            lines.emplace_back(text::rstrip(fmt::format("  {:<{}}  {}", label, label_width, help)));
            label.clear();
        }
    }
    return lines;
}

}  // namespace pyext::project
