#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pyext::repair {

struct Token {
    enum class Kind : std::uint8_t { word, string, other, end_of_directive };

    Kind kind = Kind::other;
    std::string_view text{};
};

/// The tokens from `first` up to, but not including, `end`.
struct TokenRange {
    std::size_t first = 0;
    std::size_t end = 0;
};

/// C or C++, before or after preprocessing, without its comments. It points into the code.
class CTokens {
public:
    explicit CTokens(std::string_view code);

    [[nodiscard]] std::size_t size() const { return tokens_.size(); }
    /// Empty outside the tokens, so also for the one before the first.
    [[nodiscard]] std::string_view operator[](std::size_t at) const {
        return at < size() ? tokens_[at].text : std::string_view();
    }
    [[nodiscard]] bool is(std::size_t at, Token::Kind kind) const {
        return at < size() && tokens_[at].kind == kind;
    }
    /// Whether the token is one of `texts`, which are separated by spaces.
    [[nodiscard]] bool is_one_of(std::size_t at, std::string_view texts) const;

    /// Where a token starts and ends in the code.
    [[nodiscard]] std::size_t start_of(std::size_t at) const;
    [[nodiscard]] std::size_t end_of(std::size_t at) const {
        return start_of(at) + tokens_[at].text.size();
    }

    /// The other bracket of the pair.
    [[nodiscard]] std::optional<std::size_t> partner(std::size_t bracket) const;
    /// Those of the call whose `(` is at `open`; none if that is no call.
    [[nodiscard]] std::vector<TokenRange> arguments(std::size_t open) const;
    /// The token after the assignment expression that starts at `first`.
    [[nodiscard]] std::size_t end_of_expression(std::size_t first) const;
    /// The first token of what the `->` or `.` at `access` applies to.
    [[nodiscard]] std::optional<std::size_t> start_of_operand(std::size_t access) const;
    /// The content of `range` if that is a string literal, in one piece or more, perhaps with a
    /// cast.
    [[nodiscard]] std::optional<std::string> literal(TokenRange range) const;

private:
    std::string_view code_;
    std::vector<Token> tokens_;
};

/// Changes to a text, each by its place in the original. They must not overlap.
class TextEdits {
public:
    void replace(std::size_t start, std::size_t end, std::string text);
    void insert(std::size_t at, std::string text) { replace(at, at, std::move(text)); }
    [[nodiscard]] bool empty() const { return edits_.empty(); }
    [[nodiscard]] std::string applied_to(std::string_view original) const;

private:
    struct Edit {
        std::size_t start;
        std::size_t end;
        std::string text;
    };
    std::vector<Edit> edits_;
};

}  // namespace pyext::repair
