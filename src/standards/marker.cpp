#include "standards/marker.hpp"

#include <array>
#include <vector>

#include "standards/names.hpp"
#include "standards/scanner.hpp"
#include "standards/specifier.hpp"

namespace pyext::standards {

struct MarkerOperand {
    std::string text;
    bool is_variable = false;
};

/// A comparison, or a group of terms when `terms` is not empty.
struct MarkerNode {
    bool follows_or = false;
    MarkerOperand left;
    std::string comparison;
    MarkerOperand right;
    std::vector<MarkerNode> terms;
};

namespace {

constexpr auto machine_variables = std::to_array<std::string_view>(
    {"implementation_name", "implementation_version", "os_name", "platform_machine",
     "platform_python_implementation", "platform_release", "platform_system", "platform_version",
     "python_full_version", "python_version", "sys_platform"});
constexpr auto selection_variables =
    std::to_array<std::string_view>({"extra", "extras", "dependency_groups"});
constexpr auto version_variables = std::to_array<std::string_view>(
    {"implementation_version", "platform_release", "python_full_version", "python_version"});
/// PEP 345's spellings.
constexpr auto old_variables = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"os.name", "os_name"},
    {"sys.platform", "sys_platform"},
    {"platform.version", "platform_version"},
    {"platform.machine", "platform_machine"},
    {"platform.python_implementation", "platform_python_implementation"},
    {"python_implementation", "platform_python_implementation"},
});

/// What starts an escape sequence after a backslash.
constexpr std::string_view escape_starts = "'\"01234567abfnrtuvxNU";

/// setuptools reads the text as a Python literal each time that it parses the marker, which is
/// several times: a run of backslashes ends up as one, and an escape as a character that no
/// metadata can hold.
std::string scan_quoted_text(Scanner& scanner, char quote) {
    const auto is_plain = [&](char c) {
        return c != quote && c != '\\' && c != '\n' && c != '\r' && c != '\0';
    };
    std::string content(scanner.take_while(is_plain));
    while (!scanner.take_while([](char c) { return c == '\\'; }).empty()) {
        if (scanner.at_end() || text::contains(escape_starts, scanner.rest().substr(0, 1))) {
            scanner.expected("no escape sequence");
        }
        content.append("\\").append(scanner.take_while(is_plain));
    }
    return content;
}

MarkerOperand scan_operand(Scanner& scanner) {
    scanner.skip_blanks();
    for (const std::string_view quote : {"\"", "'"}) {
        if (!scanner.take(quote)) {
            continue;
        }
        std::string text = scan_quoted_text(scanner, quote.front());
        if (!scanner.take(quote)) {
            scanner.expected("a closing quote");
        }
        return {std::move(text), false};
    }
    for (const auto names :
         {environment_variables(), std::span<const std::string_view>(selection_variables)}) {
        for (const auto name : names) {
            if (scanner.take_word(name)) {
                return {std::string(name), true};
            }
        }
    }
    for (const auto& [old_name, name] : old_variables) {
        if (scanner.take_word(old_name)) {
            return {std::string(name), true};
        }
    }
    scanner.expected("a marker variable or a text in quotes");
}

std::string_view scan_marker_comparison(Scanner& scanner) {
    scanner.skip_blanks();
    if (const auto comparison = scan_comparison(scanner); !comparison.empty()) {
        return comparison;
    }
    if (scanner.take_word("in")) {
        return "in";
    }
    if (scanner.take_word("not") && scanner.skip_blanks() && scanner.take_word("in")) {
        return "not in";
    }
    scanner.expected("a comparison such as ==, <, in or not in");
}

MarkerNode scan_group(Scanner& scanner, int depth);

MarkerNode scan_term(Scanner& scanner, int depth) {
    MarkerNode term;
    scanner.skip_blanks();
    if (scanner.take("(")) {
        term = scan_group(scanner, depth + 1);
        if (!scanner.take(")")) {
            scanner.expected("a closing parenthesis");
        }
    } else {
        term.left = scan_operand(scanner);
        term.comparison = scan_marker_comparison(scanner);
        term.right = scan_operand(scanner);
    }
    scanner.skip_blanks();
    return term;
}

bool is_extra(const MarkerOperand& operand) {
    return operand.is_variable && operand.text == "extra";
}

MarkerOperand normal_extra(const std::string& written) {
    std::string name = canonical_name(written);
    for (const char start : escape_starts) {
        if (text::contains(name, std::string{'\\', start})) {
            reject("extra", written, "in lower case, it has an escape sequence");
        }
    }
    return {std::move(name), false};
}

void normalize_extra(MarkerNode& term) {
    if (is_extra(term.left)) {
        term.right = normal_extra(term.right.text);
    } else if (is_extra(term.right)) {
        term.left = normal_extra(term.left.text);
    }
}

MarkerNode scan_group(Scanner& scanner, int depth) {
    if (depth > Marker::max_nesting) {
        scanner.expected("at most 100 nested parentheses");
    }
    MarkerNode group;
    bool follows_or = false;
    do {
        MarkerNode term = scan_term(scanner, depth);
        // setuptools leaves the names of extras inside parentheses as they were written.
        if (depth == 0) {
            normalize_extra(term);
        }
        term.follows_or = follows_or;
        group.terms.push_back(std::move(term));
        follows_or = scanner.take_word("or");
    } while (follows_or || scanner.take_word("and"));
    if (group.terms.size() == 1) {
        return std::move(group.terms.front());
    }
    return group;
}

std::string operand_text(const MarkerOperand& operand) {
    if (operand.is_variable) {
        return operand.text;
    }
    const char quote = operand.text.find('"') == std::string::npos ? '"' : '\'';
    return quote + operand.text + quote;
}

std::string node_text(const MarkerNode& node) {
    if (node.terms.empty()) {
        return operand_text(node.left) + " " + node.comparison + " " + operand_text(node.right);
    }
    std::string text;
    for (const auto& term : node.terms) {
        if (!text.empty()) {
            text += term.follows_or ? " or " : " and ";
        }
        text += term.terms.empty() ? node_text(term) : "(" + node_text(term) + ")";
    }
    return text;
}

std::string variable_value(const std::string& name, const MarkerEnvironment& environment) {
    const auto found = environment.find(name);
    if (found == environment.end()) {
        if (name == "extra") {
            return {};
        }
        reject("marker variable", name, "it has no value here");
    }
    // A Python built from a checkout calls itself "3.12.0+".
    return name == "python_full_version" && found->second.ends_with('+') ? found->second + "local"
                                                                         : found->second;
}

bool comparison_holds(const MarkerNode& node, const MarkerEnvironment& environment) {
    std::string left = node.left.text;
    std::string right = node.right.text;
    const std::string& variable = node.left.is_variable ? node.left.text : node.right.text;
    (node.left.is_variable ? left : right) = variable_value(variable, environment);
    if (variable == "extra") {
        left = canonical_name(left);
        right = canonical_name(right);
    }
    if (std::ranges::find(version_variables, variable) != version_variables.end()) {
        if (const auto clause = Specifier::try_parse(node.comparison + right)) {
            return clause->contains(left);
        }
    }
    if (node.comparison == "in") {
        return right.find(left) != std::string::npos;
    }
    if (node.comparison == "not in") {
        return right.find(left) == std::string::npos;
    }
    if (node.comparison == "!=") {
        return left != right;
    }
    if (node.comparison == "~=" || node.comparison == "===") {
        reject("marker", node_text(node), "only versions compare so");
    }
    // Texts have no order: "<=" and ">=" mean "==", and "<" and ">" never hold.
    return node.comparison.ends_with('=') && left == right;
}

bool node_holds(const MarkerNode& node, const MarkerEnvironment& environment) {
    if (node.terms.empty()) {
        return comparison_holds(node, environment);
    }
    bool earlier_alternative = false;
    bool alternative = true;
    for (const auto& term : node.terms) {
        if (term.follows_or) {
            earlier_alternative = earlier_alternative || alternative;
            alternative = true;
        }
        alternative = node_holds(term, environment) && alternative;
    }
    return earlier_alternative || alternative;
}

}  // namespace

std::span<const std::string_view> environment_variables() { return machine_variables; }

Marker Marker::scan(Scanner& scanner) {
    return Marker(std::make_shared<const MarkerNode>(scan_group(scanner, 0)));
}

Marker Marker::parse(std::string_view text) {
    Scanner scanner("marker", text);
    Marker marker = scan(scanner);
    scanner.take("\n");
    if (!scanner.at_end()) {
        scanner.expected("'and', 'or' or nothing more");
    }
    return marker;
}

std::string Marker::str() const { return node_text(*root_); }

bool Marker::evaluate(const MarkerEnvironment& environment) const {
    return node_holds(*root_, environment);
}

}  // namespace pyext::standards
