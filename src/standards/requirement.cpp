#include "standards/requirement.hpp"

#include <algorithm>
#include <utility>

#include "standards/names.hpp"
#include "standards/scanner.hpp"

namespace pyext::standards {
namespace {

std::string scan_name(Scanner& scanner, std::string_view expectation) {
    Scanner ahead = scanner;
    auto name = ahead.take_while(is_name_character);
    name = name.substr(0, name.find_last_not_of(".-") + 1);
    if (name.empty() || !text::is_alnum(name.front())) {
        scanner.expected(expectation);
    }
    scanner.take(name);
    scanner.skip_blanks();
    return std::string(name);
}

std::set<std::string> scan_extras(Scanner& scanner) {
    std::set<std::string> extras;
    if (!scanner.take("[")) {
        return extras;
    }
    scanner.skip_blanks();
    if (scanner.take("]")) {
        return extras;
    }
    do {
        scanner.skip_blanks();
        extras.insert(scan_name(scanner, "the name of an extra"));
    } while (scanner.take(","));
    if (!scanner.take("]")) {
        scanner.expected("a comma or a closing bracket");
    }
    return extras;
}

SpecifierSet scan_specifiers(Scanner& scanner) {
    const bool in_parentheses = scanner.take("(");
    scanner.skip_blanks();
    const Scanner start = scanner;
    while (Specifier::scan(scanner)) {
        scanner.skip_blanks();
        if (!scanner.take(",")) {
            break;
        }
        scanner.skip_blanks();
    }
    const auto text = scanner.since(start);
    if (in_parentheses && !scanner.take(")")) {
        scanner.expected("a version specifier or a closing parenthesis");
    }
    return SpecifierSet::parse(text);
}

std::string after_name(const Requirement& requirement) {
    const Strings extras(requirement.extras.begin(), requirement.extras.end());
    std::string text = extras.empty() ? "" : "[" + text::join(extras, ",") + "]";
    text += requirement.specifier.str();
    if (!requirement.url.empty()) {
        text += " @ " + requirement.url + (requirement.marker ? " " : "");
    }
    if (requirement.marker) {
        text += "; " + requirement.marker->str();
    }
    return text;
}

}  // namespace

Requirement Requirement::parse(std::string_view text) {
    if (text.ends_with('\n')) {
        text.remove_suffix(1);
    }
    if (!text::is_utf8(text)) {
        reject("requirement", text, "it is not valid Unicode");
    }
    Scanner scanner("requirement", text);
    Requirement requirement;
    scanner.skip_blanks();
    requirement.name = scan_name(scanner, "a project name");
    requirement.extras = scan_extras(scanner);
    scanner.skip_blanks();
    if (scanner.take("@")) {
        scanner.skip_blanks();
        requirement.url = scanner.take_while(
            [](char c) { return c != ' ' && c != '\t' && c != '\n' && c != '\r'; });
        if (requirement.url.empty()) {
            scanner.expected("a URL");
        }
    } else {
        requirement.specifier = scan_specifiers(scanner);
    }
    scanner.skip_blanks();
    if (scanner.take(";")) {
        requirement.marker = Marker::scan(scanner);
    }
    if (!scanner.at_end()) {
        scanner.expected(requirement.marker
                             ? "'and', 'or' or nothing more"
                             : "a PEP 440 version specifier, '; MARKER' or nothing more");
    }
    return requirement;
}

std::string Requirement::str() const { return name + after_name(*this); }

std::string Requirement::key() const { return canonical_name(name) + after_name(*this); }

Strings requirement_lines(const Strings& texts) {
    Strings lines;
    std::string pending;
    for (const auto& text : texts) {
        for (const std::string& line : content_lines(text::tidy_text(text))) {
            pending += line.substr(0, std::min(line.find(" #"), line.find("\t#")));
            if (pending.ends_with('\\')) {
                pending.pop_back();
                pending.resize(text::rstrip(pending).size());
            } else {
                lines.push_back(std::exchange(pending, {}));
            }
        }
    }
    if (!pending.empty()) {
        lines.push_back(pending);
    }
    return lines;
}

}  // namespace pyext::standards
