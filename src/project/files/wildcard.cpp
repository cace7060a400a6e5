#include "project/files/wildcard.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/names.hpp"
#include "os/text.hpp"

namespace pyext::project {
namespace {

/// Removes the first character. An undecodable byte becomes the surrogate that Python gives it.
char32_t take_code_point(std::string_view& rest) {
    const auto lead = static_cast<unsigned char>(rest.front());
    const std::size_t length = lead < 0x80 ? 1 : text::character_length(rest);
    char32_t character = length == 0 ? 0xDC00U + lead : lead;
    if (length > 1) {
        character &= 0xFFU >> (length + 1);
        for (const char byte : rest.substr(1, length - 1)) {
            character = (character << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
        }
    }
    rest.remove_prefix(std::max<std::size_t>(length, 1));
    return character;
}

/// Where the bracket that `rest` starts with closes. A bracket that comes first is a member.
std::size_t closing_bracket(std::string_view rest) {
    return rest.find(']', rest.starts_with("[!") ? 3 : 2);
}

std::vector<std::pair<char32_t, char32_t>> bracket_members(std::string_view members,
                                                           bool has_ranges) {
    std::vector<std::pair<char32_t, char32_t>> ranges;
    while (!members.empty()) {
        const char32_t low = take_code_point(members);
        char32_t high = low;
        if (has_ranges && members.size() > 1 && members.front() == '-') {
            members.remove_prefix(1);
            high = take_code_point(members);
        }
        ranges.emplace_back(low, high);
    }
    return ranges;
}

}  // namespace

bool Wildcard::Token::accepts(char32_t character) const {
    for (const auto& [low, high] : ranges) {
        if (low <= character && character <= high) {
            return !negated;
        }
    }
    return negated;
}

Wildcard::Wildcard(std::string_view pattern, Syntax syntax) { append(pattern, syntax); }

void Wildcard::check_length(std::string_view pattern) {
    if (pattern.size() > max_length) {
        throw Error(ErrorKind::value,
                    fmt::format("the pattern that starts {} is longer than the limit of {} bytes",
                                text::quoted(pattern.substr(0, 40)), max_length));
    }
}

Wildcard& Wildcard::append(std::string_view spelled, Syntax syntax) {
    check_length(spelled);
    const std::string characters = os::name_as_text(spelled);
    std::string_view pattern = characters;
    if (syntax != Syntax::manifest) {
        append_piece(pattern, syntax);
        return *this;
    }
    for (bool more = true; more;) {
        const text::Partition parts = text::partition(pattern, "/");
        more = parts.found;
        if (parts.before != "**") {
            append_piece(pattern.substr(0, parts.before.size() + (more ? 1 : 0)), syntax);
        } else if (more) {
            tokens_.push_back({.kind = Kind::folders});
            tokens_.push_back({.kind = Kind::folder_name});
        } else {
            append_piece("*", Syntax::shell);
        }
        pattern = parts.after;
    }
    return *this;
}

void Wildcard::append_piece(std::string_view piece, Syntax syntax) {
    while (!piece.empty()) {
        const char first = piece.front();
        const std::size_t close = first == '[' ? closing_bracket(piece) : std::string_view::npos;
        if (first == '*' || first == '?') {
            Token token{.kind = first == '*' ? Kind::run : Kind::one, .negated = true};
            if (syntax != Syntax::shell) {
                token.ranges = {{'/', '/'}};
            }
            tokens_.push_back(std::move(token));
            piece.remove_prefix(
                first == '?' ? 1 : std::min(piece.find_first_not_of('*'), piece.size()));
        } else if (close != std::string_view::npos) {
            const bool negated = piece[1] == '!';
            const std::size_t start = negated ? 2 : 1;
            tokens_.push_back({.negated = negated,
                               .ranges = bracket_members(piece.substr(start, close - start),
                                                         syntax != Syntax::manifest)});
            piece.remove_prefix(close + 1);
        } else {
            append_literal(piece);
        }
    }
}

void Wildcard::append_literal(std::string_view& rest) {
    const std::string_view before = rest;
    const char32_t character = take_code_point(rest);
    const std::string_view bytes = before.substr(0, before.size() - rest.size());
    if (tokens_.empty()) {
        prefix_ += bytes;
    } else {
        tokens_.push_back({.ranges = {{character, character}}});
    }
}

/// Rejects most texts from their last few characters, as `*.py[co]` can.
bool Wildcard::could_end(std::string_view text) const {
    for (auto token = tokens_.rbegin(); token != tokens_.rend() && token->kind == Kind::one;
         ++token) {
        if (text.empty()) {
            return false;
        }
        const auto last = static_cast<unsigned char>(text.back());
        if (last >= 0x80) {
            break;
        }
        if (!token->accepts(last)) {
            return false;
        }
        text.remove_suffix(1);
    }
    return true;
}

void Wildcard::follow_empty_matches(States& states) const {
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
        if (states[index] != 0 && tokens_[index].kind == Kind::run) {
            states[index + 1] = 1;
        } else if (states[index] != 0 && tokens_[index].kind == Kind::folders) {
            states[index + 2] = 1;
        }
    }
}

Wildcard::States Wildcard::states_after(std::string_view text) const {
    States states(tokens_.size() + 1, 0);
    if (!text.starts_with(prefix_)) {
        return states;
    }
    text.remove_prefix(prefix_.size());
    states[0] = 1;
    follow_empty_matches(states);
    States next = states;
    while (!text.empty()) {
        const char32_t character = take_code_point(text);
        std::ranges::fill(next, 0);
        for (std::size_t index = 0; index < tokens_.size(); ++index) {
            const Token& token = tokens_[index];
            if (states[index] == 0) {
                continue;
            }
            if (token.kind == Kind::folder_name) {
                next[character == '/' ? index - 1 : index] = 1;
            } else if (token.kind == Kind::folders ? character != '/' : token.accepts(character)) {
                next[token.kind == Kind::run ? index : index + 1] = 1;
            }
        }
        follow_empty_matches(next);
        states.swap(next);
    }
    return states;
}

bool Wildcard::matches(std::string_view name) const {
    const std::string text = os::name_as_text(name);
    return text.starts_with(prefix_) && could_end(text) && states_after(text).back() != 0;
}

bool Wildcard::accepts_any_path_from(std::size_t index) const {
    bool passed_folders = false;
    bool accepts = false;
    for (; index < tokens_.size(); ++index) {
        const Token& token = tokens_[index];
        if (token.kind == Kind::one) {
            return false;
        }
        passed_folders |= token.kind == Kind::folders;
        accepts |= token.kind == Kind::run && (passed_folders || token.ranges.empty());
    }
    return accepts;
}

bool Wildcard::matches_all_below(std::string_view folder) const {
    if (tokens_.empty() || tokens_.back().kind != Kind::run) {
        return false;
    }
    const States states = states_after(os::name_as_text(folder));
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
        if (states[index] != 0 && accepts_any_path_from(index)) {
            return true;
        }
    }
    return false;
}

bool Wildcard::may_match_below(std::string_view folder) const {
    const std::string text = os::name_as_text(folder);
    return prefix_.starts_with(text) || states_after(text).find('\1') < tokens_.size();
}

bool Wildcard::has_magic(std::string_view text) {
    return text.find_first_of("*?[") != std::string_view::npos;
}

std::string Wildcard::escape(std::string_view text) {
    std::string pattern;
    for (const char& byte : text) {
        pattern += has_magic({&byte, 1}) ? std::string{'[', byte, ']'} : std::string{byte};
    }
    return pattern;
}

}  // namespace pyext::project
