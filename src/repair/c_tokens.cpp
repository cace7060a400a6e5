#include "repair/c_tokens.hpp"

#include <algorithm>
#include <utility>

#include "os/text.hpp"

namespace pyext::repair {
namespace {

bool is_in_word(char c) { return text::is_alnum(c) || c == '_' || c == '$'; }

std::size_t length_through(std::string_view rest, std::string_view last, std::size_t from) {
    const std::size_t at = rest.find(last, from);
    return at == std::string_view::npos ? rest.size() : at + last.size();
}

/// Of the comment, the white space or the joint of two lines that `rest` starts with.
std::size_t length_of_gap(std::string_view rest) {
    if (rest.starts_with("/*")) {
        return length_through(rest, "*/", 2);
    }
    if (rest.starts_with("//")) {
        return std::min(rest.find('\n'), rest.size());
    }
    if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
        return length_through(rest, "\n", 0);
    }
    return text::is_space(rest.front()) && rest.front() != '\n' ? 1 : 0;
}

/// An apostrophe in an `#error` line has no partner, so a literal ends with its line.
std::size_t length_of_literal(std::string_view rest) {
    std::size_t at = 1;
    while (at < rest.size() && rest[at] != rest.front() && rest[at] != '\n') {
        at += rest.substr(at).starts_with("\\\r\n") ? 3 : rest[at] == '\\' ? 2 : 1;
    }
    return at < rest.size() && rest[at] != '\n' ? at + 1 : std::min(at, rest.size());
}

Token first_token(std::string_view rest) {
    if (rest.starts_with("R\"")) {
        const std::string mark(text::partition(rest.substr(2, 17), "(").before);
        return {Token::Kind::string, rest.substr(0, length_through(rest, ")" + mark + "\"", 2))};
    }
    if (is_in_word(rest.front())) {
        return {Token::Kind::word, {rest.begin(), std::ranges::find_if_not(rest, is_in_word)}};
    }
    if (rest.front() == '"' || rest.front() == '\'') {
        return {rest.front() == '"' ? Token::Kind::string : Token::Kind::other,
                rest.substr(0, length_of_literal(rest))};
    }
    if (rest.starts_with("<<=") || rest.starts_with(">>=")) {
        return {Token::Kind::other, rest.substr(0, 3)};
    }
    const char second = rest.size() > 1 ? rest[1] : ' ';
    const bool is_pair = rest.starts_with("->") ||
                         (second == '=' && text::contains("+-*/%&|^<>=!", rest.substr(0, 1))) ||
                         (second == rest.front() && text::contains("+-&|<>:#", rest.substr(0, 1)));
    return {Token::Kind::other, rest.substr(0, is_pair ? 2 : 1)};
}

int bracket_step(std::string_view token) {
    if (token.size() != 1) {
        return 0;
    }
    return text::contains("([{", token) ? 1 : text::contains(")]}", token) ? -1 : 0;
}

}  // namespace

CTokens::CTokens(std::string_view code) : code_(code) {
    bool is_in_directive = false;
    while (!code.empty()) {
        std::size_t length = length_of_gap(code);
        if (length == 0 && code.front() == '\n') {
            length = 1;
            if (std::exchange(is_in_directive, false)) {
                tokens_.push_back({Token::Kind::end_of_directive, code.substr(0, 1)});
            }
        } else if (length == 0) {
            length = tokens_.emplace_back(first_token(code)).text.size();
            is_in_directive = is_in_directive || tokens_.back().text == "#";
        }
        code.remove_prefix(length);
    }
}

bool CTokens::is_one_of(std::size_t at, std::string_view texts) const {
    return text::any_listed(texts, [&](std::string_view each) { return each == (*this)[at]; });
}

std::size_t CTokens::start_of(std::size_t at) const {
    return static_cast<std::size_t>(tokens_.at(at).text.data() - code_.data());
}

std::optional<std::size_t> CTokens::partner(std::size_t bracket) const {
    const int direction = bracket_step((*this)[bracket]);
    int depth = 0;
    for (std::size_t at = bracket; direction != 0 && at < size(); direction > 0 ? ++at : --at) {
        depth += bracket_step((*this)[at]);
        if (depth == 0) {
            return at;
        }
    }
    return std::nullopt;
}

std::size_t CTokens::end_of_expression(std::size_t first) const {
    int open_choices = 0;
    std::size_t at = first;
    for (; at < size() && !is_one_of(at, ", ; ) ] } \n"); ++at) {
        open_choices += (*this)[at] == "?" ? 1 : (*this)[at] == ":" ? -1 : 0;
        if (open_choices < 0) {
            break;
        }
        at = partner(at).value_or(at);
    }
    return at;
}

std::vector<TokenRange> CTokens::arguments(std::size_t open) const {
    const auto close = (*this)[open] == "(" ? partner(open) : std::nullopt;
    std::vector<TokenRange> found;
    if (!close || *close == open + 1) {
        return found;
    }
    std::size_t first = open + 1;
    for (std::size_t at = first; at <= *close; ++at) {
        if (at == *close || (*this)[at] == ",") {
            found.push_back({std::exchange(first, at + 1), at});
        } else {
            at = std::max(at, partner(at).value_or(at));
        }
    }
    return found;
}

std::optional<std::size_t> CTokens::start_of_operand(std::size_t access) const {
    const auto is_name = [&](std::size_t at) {
        return is(at, Token::Kind::word) && !is_one_of(at, "return else case do sizeof if while");
    };
    std::size_t at = access - 1;
    while (at < size()) {
        if (is_one_of(at, ") ]")) {
            const auto open = partner(at);
            // After a name it is a call. After another `)` that one is taken for a cast.
            if (!open || ((*this)[at] == ")" && !is_name(*open - 1))) {
                return (*this)[open.value_or(0) - 1] == ">" ? std::nullopt : open;
            }
            at = *open - 1;
        } else if (!is_name(at)) {
            return std::nullopt;
        } else if (is_one_of(at - 1, "-> . ::")) {
            at -= 2;
        } else {
            return at;
        }
    }
    return std::nullopt;
}

std::optional<std::string> CTokens::literal(TokenRange range) const {
    std::optional<std::string> content;
    for (std::size_t at = range.first; at < range.end; ++at) {
        if ((*this)[at] == "#") {
            // A line marker of the preprocessor.
            while (at < range.end && !is(at, Token::Kind::end_of_directive)) {
                ++at;
            }
        } else if (is(at, Token::Kind::string)) {
            content = content.value_or("") + std::string(text::strip((*this)[at], "\""));
        } else if (!is_one_of(at, "( ) char const * const_cast < >")) {
            return std::nullopt;
        }
    }
    return content;
}

void TextEdits::replace(std::size_t start, std::size_t end, std::string text) {
    edits_.push_back({start, end, std::move(text)});
}

std::string TextEdits::applied_to(std::string_view original) const {
    std::vector<Edit> ordered = edits_;
    std::ranges::stable_sort(ordered, {},
                             [](const Edit& edit) { return std::pair(edit.start, edit.end); });
    std::string changed;
    std::size_t at = 0;
    for (const Edit& edit : ordered) {
        changed.append(original.substr(at, std::max(at, edit.start) - at)).append(edit.text);
        at = std::max(at, edit.end);
    }
    return changed.append(original.substr(at));
}

}  // namespace pyext::repair
