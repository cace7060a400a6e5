#include "repair/reference_counts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/path.hpp"
#include "repair/c_tokens.hpp"

namespace pyext::repair {
namespace {

bool tells_one_from_more(const CTokens& tokens, TokenRange count) {
    while (tokens[count.first - 1] == "(" && tokens[count.end] == ")") {
        count = {count.first - 1, count.end + 1};
    }
    return (tokens.is_one_of(count.end, "== != > <=") && tokens[count.end + 1] == "1") ||
           (tokens.is_one_of(count.end, "< >=") && tokens[count.end + 1] == "2") ||
           (tokens.is_one_of(count.first - 1, "== != < >=") && tokens[count.first - 2] == "1");
}

/// The variable whose count is read at `at` and compared with 1; empty for anything else.
std::string_view counted_variable(const CTokens& tokens, std::size_t at) {
    TokenRange whole;
    TokenRange object;
    if (tokens[at].ends_with("Py_REFCNT") && tokens.arguments(at + 1).size() == 1) {
        object = tokens.arguments(at + 1).front();
        whole = {at, object.end + 1};
    } else if (tokens[at] == "ob_refcnt" && tokens[at - 1] == "->") {
        object = {tokens.start_of_operand(at - 1).value_or(at), at - 1};
        whole = {object.first, at + 1};
    }
    std::string_view variable;
    for (std::size_t each = object.first; each < object.end; ++each) {
        if (tokens.is_one_of(each, "-> . [")) {
            return {};
        }
        variable = tokens.is(each, Token::Kind::word) ? tokens[each] : variable;
    }
    return !variable.empty() && tells_one_from_more(tokens, whole) ? variable : "";
}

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
    const std::vector<TokenRange> parameters = tokens.arguments(open);
    const std::size_t end = tokens.partner(body).value_or(body);
    for (std::size_t at = body; at < end; ++at) {
        const std::string_view variable = counted_variable(tokens, at);
        if (!variable.empty() && std::ranges::any_of(parameters, [&](TokenRange parameter) {
                return tokens[parameter.end - 1] == variable;
            })) {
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
