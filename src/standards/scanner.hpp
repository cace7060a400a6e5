#pragma once

#include <algorithm>
#include <string_view>

#include "standards/lexical.hpp"

/// The cursor that the version, specifier, marker and requirement parsers share.
namespace pyext::standards {

/// Cheap to copy: a parser looks ahead on a copy, and assigns it back to accept what it read.
class Scanner {
public:
    static constexpr std::size_t max_length = std::size_t{64} << 10U;

    /// `subject` names what is being parsed, such as "requirement", for messages. A text longer
    /// than `max_length` is an `Error`.
    Scanner(std::string_view subject, std::string_view text);

    [[nodiscard]] bool at_end() const { return rest_.empty(); }
    [[nodiscard]] std::string_view rest() const { return rest_; }

    /// The text consumed since `earlier` was copied from this scanner.
    [[nodiscard]] std::string_view since(const Scanner& earlier) const {
        return earlier.rest_.substr(0, earlier.rest_.size() - rest_.size());
    }

    bool take(std::string_view literal) {
        if (!rest_.starts_with(literal)) {
            return false;
        }
        rest_.remove_prefix(literal.size());
        return true;
    }

    /// Like `take`, in any letter case. `literal` is in lower case.
    bool take_any_case(std::string_view literal) {
        return text::lower(rest_.substr(0, literal.size())) == literal &&
               take(rest_.substr(0, literal.size()));
    }

    /// Like `take`, unless `word` is only the start of a longer word.
    bool take_word(std::string_view word) {
        return (rest_.size() <= word.size() || !is_word(rest_[word.size()])) && take(word);
    }

    bool take_one_of(std::string_view characters) {
        return !at_end() && characters.find(rest_.front()) != std::string_view::npos &&
               take(rest_.substr(0, 1));
    }

    template <typename Predicate>
    std::string_view take_while(Predicate accepts) {
        const auto taken = rest_.substr(
            0, static_cast<std::size_t>(std::ranges::find_if_not(rest_, accepts) - rest_.begin()));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    /// Skips spaces and tabs, and says whether there were any.
    bool skip_blanks() {
        return !take_while([](char c) { return c == ' ' || c == '\t'; }).empty();
    }

    void skip_whitespace() { rest_ = text::lstrip(rest_); }

    /// Throws the error for a text that has something other than `expectation` at the cursor.
    [[noreturn]] void expected(std::string_view expectation) const;

private:
    std::string_view subject_;
    std::string_view text_;
    std::string_view rest_;
};

/// Throws the `Error` that every parser in this folder gives for bad text.
[[noreturn]] void reject(std::string_view subject, std::string_view text, std::string_view reason);

}  // namespace pyext::standards
