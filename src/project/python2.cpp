#include "project/python2.hpp"

#include <algorithm>
#include <array>

#include "os/text.hpp"

namespace pyext::project {
namespace {

constexpr auto python2_names = std::to_array<std::string_view>({
    // Built-ins
    "apply",
    "basestring",
    "cmp",
    "execfile",
    "file",
    "long",
    "raw_input",
    "reduce",
    "reload",
    "StandardError",
    "unichr",
    "unicode",
    "xrange",
    // Modules
    "__builtin__",
    "commands",
    "ConfigParser",
    "cPickle",
    "cStringIO",
    "httplib",
    "md5",
    "popen2",
    "Queue",
    "sets",
    "StringIO",
    "thread",
    "urllib2",
    "urlparse",
    "UserDict",
    // Attributes
    "getcwdu",
    "has_key",
    "iteritems",
    "iterkeys",
    "itervalues",
    "maxint",
    "setdefaultencoding",
});

bool is_word_character(char c) { return text::is_alnum(c) || c == '_' || c == '.'; }

/// Words, numbers and single marks. A string becomes one `"`, and a comment goes.
Strings python_tokens(std::string_view line) {
    Strings tokens;
    for (line = text::lstrip(line); !line.empty() && line[0] != '#'; line = text::lstrip(line)) {
        std::size_t length = 1;
        if (line[0] == '"' || line[0] == '\'') {
            while (length < line.size() && line[length] != line[0]) {
                length += line[length] == '\\' ? 2U : 1U;
            }
            length = std::min(length + 1, line.size());
            tokens.emplace_back("\"");
        } else {
            while (length < line.size() && is_word_character(line[0]) &&
                   is_word_character(line[length])) {
                ++length;
            }
            tokens.emplace_back(line.substr(0, length));
        }
        line.remove_prefix(length);
    }
    return tokens;
}

bool has_bare_comma(const Strings& tokens) {
    int depth = 0;
    return std::ranges::any_of(tokens, [&depth](const std::string& token) {
        depth += text::contains("([{", token) ? 1 : text::contains(")]}", token) ? -1 : 0;
        return token == "," && depth == 0;
    });
}

std::optional<std::string> python2_pair(std::string_view token, std::string_view next) {
    const bool starts_value = next == "\"" || (!next.empty() && is_word_character(next[0]));
    if ((token == "print" && (starts_value || next == ">")) || (token == "exec" && starts_value)) {
        return "the " + std::string(token) + " statement";
    }
    if (token == "`") {
        return "backquotes for repr()";
    }
    if (token == "<" && next == ">") {
        return "the <> operator";
    }
    if (text::lower(token) == "ur" && next == "\"") {
        return "a ur'' string";
    }
    const bool is_long = token.ends_with('L') && text::is_digit(token[0]);
    const bool is_octal = token.starts_with('0') && text::to_integer(token).value_or(0) != 0;
    if (is_long || is_octal) {
        return "the number " + text::printable(token);
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> python2_syntax(std::string_view line) {
    Strings tokens = python_tokens(line);
    if (!tokens.empty() && (tokens[0] == "except" || tokens[0] == "raise") &&
        has_bare_comma(tokens)) {
        return "'" + tokens[0] + "' with a comma";
    }
    tokens.emplace_back();
    for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
        if (auto found = python2_pair(tokens[index], tokens[index + 1])) {
            return found;
        }
    }
    return std::nullopt;
}

std::optional<std::string> python2_name(std::string_view name) {
    if (std::ranges::find(python2_names, name) == python2_names.end()) {
        return std::nullopt;
    }
    return text::quoted(name);
}

}  // namespace pyext::project
