#include "standards/license_expression.hpp"

#include <fmt/format.h>

#include "standards/scanner.hpp"
#include "standards/spdx_identifiers.hpp"

namespace pyext::standards {
namespace {

constexpr std::string_view license_subject = "licence expression";
constexpr std::string_view custom_license_prefix = "LicenseRef-";

bool is_license_character(char c) {
    return static_cast<unsigned char>(c) > ' ' && c != '(' && c != ')';
}

/// The spelling that `list` gives `identifier`, or nothing.
std::string_view listed_spelling(std::string_view list, std::string_view identifier) {
    const std::string wanted = text::lower(identifier);
    for (Scanner words(license_subject, list); words.skip_whitespace(), !words.at_end();) {
        const auto word = words.take_while(is_license_character);
        if (word.size() == wanted.size() && text::lower(word) == wanted) {
            return word;
        }
    }
    return {};
}

std::string license_spelling(std::string_view expression, std::string_view identifier) {
    if (Scanner custom(license_subject, identifier);
        custom.take_any_case(text::lower(custom_license_prefix))) {
        const auto name =
            custom.take_while([](char c) { return text::is_alnum(c) || c == '.' || c == '-'; });
        if (!custom.at_end()) {
            reject(license_subject, expression,
                   "a LicenseRef- has only letters, digits, '.' and '-'");
        }
        return fmt::format("{}{}", custom_license_prefix, name);
    }
    const std::string_view or_later = identifier.ends_with('+') ? "+" : "";
    const auto listed =
        listed_spelling(spdx_licenses, identifier.substr(0, identifier.size() - or_later.size()));
    if (listed.empty()) {
        reject(license_subject, expression,
               fmt::format("{} is not an SPDX identifier such as MIT, Apache-2.0, BSD-3-Clause or "
                           "LicenseRef-NAME",
                           excerpt(identifier)));
    }
    return fmt::format("{}{}", listed, or_later);
}

std::string exception_spelling(std::string_view expression, std::string_view identifier) {
    const auto listed = listed_spelling(spdx_exceptions, identifier);
    if (listed.empty()) {
        reject(license_subject, expression, excerpt(identifier) + " is not an SPDX exception");
    }
    return std::string(listed);
}

std::string_view scan_license_operator(Scanner& scanner) {
    const Scanner start = scanner;
    const std::string word = text::lower(scanner.take_while(is_license_character));
    for (const std::string_view name : {"AND", "OR", "WITH"}) {
        if (word == text::lower(name)) {
            return name;
        }
    }
    start.expected("AND, OR or WITH");
}

}  // namespace

std::string canonical_license_expression(std::string_view expression) {
    Scanner scanner(license_subject, expression);
    std::string result;
    std::size_t open_parentheses = 0;
    for (;;) {
        for (; scanner.skip_whitespace(), scanner.take("("); ++open_parentheses) {
            result += '(';
        }
        const auto identifier = scanner.take_while(is_license_character);
        if (identifier.empty()) {
            scanner.expected("an SPDX identifier");
        }
        result += result.ends_with(" WITH ") ? exception_spelling(expression, identifier)
                                             : license_spelling(expression, identifier);
        for (; scanner.skip_whitespace(), open_parentheses > 0 && scanner.take(")");
             --open_parentheses) {
            result += ')';
        }
        if (scanner.at_end()) {
            break;
        }
        result += fmt::format(" {} ", scan_license_operator(scanner));
    }
    if (open_parentheses > 0) {
        scanner.expected("a closing parenthesis");
    }
    return result;
}

}  // namespace pyext::standards
