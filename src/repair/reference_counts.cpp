#include "repair/reference_counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "os/path.hpp"
#include "repair/c_tokens.hpp"

namespace pyext::repair {
namespace {

/// Variables, each with the count that it has if it is a temporary.
using CountsByName = std::map<std::string_view, int>;

bool tells_from_more(const CTokens& tokens, TokenRange count, int alone) {
    while (tokens[count.first - 1] == "(" && tokens[count.end] == ")") {
        count = {count.first - 1, count.end + 1};
    }
    const std::string same = std::to_string(alone);
    const std::string more = std::to_string(alone + 1);
    return (tokens.is_one_of(count.end, "== != > <=") && tokens[count.end + 1] == same) ||
           (tokens.is_one_of(count.end, "< >=") && tokens[count.end + 1] == more) ||
           (tokens.is_one_of(count.first - 1, "== != < >=") && tokens[count.first - 2] == same) ||
           (tokens.is_one_of(count.first - 1, "> <=") && tokens[count.first - 2] == more);
}

/// Follows the arguments of one function through its body.
class ArgumentCounts {
public:
    ArgumentCounts(const CTokens& tokens, const std::vector<TokenRange>& parameters)
        : tokens_(tokens) {
        for (const TokenRange parameter : parameters) {
            arguments_[tokens[parameter.end - 1]] = 1;
        }
    }

    /// Whether an argument's count is tested at this token. Call it for each in turn.
    bool is_tested_at(std::size_t at) {
        if (tokens_[at] == "=" && !tokens_.is_one_of(at - 2, "-> .")) {
            if (const auto alone = argument_in({at + 1, tokens_.end_of_expression(at + 1)})) {
                arguments_[tokens_[at - 1]] = *alone;
            }
        } else if (text::contains(tokens_[at], "PyArg_")) {
            add_parsed(at);
        } else if (const auto stored = counts_.find(tokens_[at]); stored != counts_.end()) {
            return !tokens_.is_one_of(at - 1, "-> .") &&
                   tells_from_more(tokens_, {at, at + 1}, stored->second);
        } else if (tokens_[at].ends_with("Py_REFCNT") && tokens_.arguments(at + 1).size() == 1) {
            const TokenRange object = tokens_.arguments(at + 1).front();
            return is_tested(object, {at, object.end + 1});
        } else if (tokens_[at] == "ob_refcnt" && tokens_[at - 1] == "->") {
            const std::size_t first = tokens_.start_of_operand(at - 1).value_or(at);
            return is_tested({first, at - 1}, {first, at + 1});
        }
        return false;
    }

private:
    /// The tuple of the arguments has a reference too.
    void add_parsed(std::size_t call) {
        for (const TokenRange place : tokens_.arguments(call + 1)) {
            if (tokens_[place.end - 2] == "&") {
                arguments_[tokens_[place.end - 1]] = 2;
            }
        }
    }

    /// If `value` is an argument or one of an array of them, perhaps with casts.
    [[nodiscard]] std::optional<int> argument_in(TokenRange value) const {
        std::string_view variable;
        for (std::size_t at = value.first; at < value.end; ++at) {
            const bool is_word = tokens_.is(at, Token::Kind::word);
            // What `*place` gives is a reference that the caller owns.
            const bool is_of_cast = tokens_.is_one_of(at, "( ) < >") ||
                                    (tokens_[at] == "*" && tokens_.is_one_of(at + 1, ") >"));
            if (tokens_[at] == "[" && tokens_[at + 2] == "]") {
                at += 2;
            } else if (is_word ? tokens_[at + 1] == "(" : !is_of_cast) {
                return std::nullopt;
            } else if (is_word) {
                variable = tokens_[at];
            }
        }
        const auto found = arguments_.find(variable);
        return found == arguments_.end() ? std::nullopt : std::optional(found->second);
    }

    bool is_tested(TokenRange object, TokenRange count) {
        const auto alone = argument_in(object);
        if (alone && tokens_[count.first - 1] == "=") {
            counts_[tokens_[count.first - 2]] = *alone;
        }
        return alone && tells_from_more(tokens_, count, *alone);
    }

    const CTokens& tokens_;
    CountsByName arguments_;
    CountsByName counts_;  ///< Those that hold the count of an argument.
};

/// Blanks the line markers, which may stand in the middle of an expression.
std::string without_markers(std::string code) {
    for (std::size_t at = code.find("\n# "); at != std::string::npos;
         at = code.find("\n# ", at + 1)) {
        code.replace(at + 1, 2, "//");
    }
    return code;
}

std::pair<std::string, long long> place_in(std::string_view code, std::size_t offset) {
    const std::string_view since = text::rpartition(code.substr(0, offset), "\n# ").after;
    const auto [line, rest, is_found] = text::partition(since, " \"");
    return {std::string(text::partition(rest, "\"").before),
            text::to_integer(line).value_or(0) + std::ranges::count(since, '\n') - 1};
}

/// For the function whose body opens at `body`: where it counts the references to a parameter.
std::optional<std::size_t> count_of_parameter(const CTokens& tokens, std::size_t body) {
    const std::size_t open = tokens.partner(body - 1).value_or(0);
    // A deallocator returns nothing, and Cython's own helpers count only what they own.
    if (tokens[open - 2] == "void" || tokens[open - 1].starts_with("__Pyx_")) {
        return std::nullopt;
    }
    ArgumentCounts counts(tokens, tokens.arguments(open));
    const std::size_t end = tokens.partner(body).value_or(body);
    for (std::size_t at = body; at < end; ++at) {
        if (counts.is_tested_at(at)) {
            return at;
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<Cause> trusted_reference_count(std::string_view code, const std::string& project) {
    const std::string plain = without_markers(std::string(code));
    const CTokens tokens(plain);
    for (std::size_t body = 0; body < tokens.size(); ++body) {
        if (tokens[body] != "{" || tokens[body - 1] != ")") {
            continue;
        }
        if (const auto count = count_of_parameter(tokens, body)) {
            const auto [file, line] = place_in(code, tokens.start_of(*count));
            if (path::is_within(path::real(file), project)) {
                return Cause{
                    fmt::format("{}:{}", file, line),
                    fmt::format("it takes a reference count of 1 to mean that an argument is a "
                                "temporary, which ended with Python 3.{}",
                                first_python_that_borrows),
                    first_python_that_borrows - 1};
            }
        }
        body = tokens.partner(body).value_or(body);
    }
    return std::nullopt;
}

}  // namespace pyext::repair
