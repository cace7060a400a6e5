#include "standards/repair.hpp"

#include "os/error.hpp"
#include "standards/requirement.hpp"
#include "standards/scanner.hpp"

namespace pyext::standards {
namespace {

constexpr std::string_view comparison_starts = "<>=!~";

template <typename Parsed>
bool is_valid(std::string_view text) {
    try {
        Parsed::parse(text);
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// Returns `repaired` if it is valid, and otherwise what the strict parser says about the original.
template <typename Parsed>
std::string accept_repair(std::string_view original, const std::string& repaired) {
    if (!is_valid<Parsed>(repaired)) {
        Parsed::parse(original);
    }
    return repaired;
}

bool remove_suffix(std::string_view& text, std::string_view suffix) {
    if (text.size() < suffix.size() ||
        text::lower(text.substr(text.size() - suffix.size())) != suffix) {
        return false;
    }
    text.remove_suffix(suffix.size());
    return true;
}

std::string tidy_version(std::string_view text) {
    text = text::strip(text, " \t\r\n'\"");
    if (!remove_suffix(text, "final")) {
        remove_suffix(text, "stable");
    }
    text = text.substr(0, text.find_last_not_of(" .-_") + 1);
    std::string tidied;
    for (const std::string& word : text::split(text, " ")) {
        if (word.empty()) {
            continue;
        }
        // "1 2" may be 1.2 or 1.post2, so a space between digits stays, and stays invalid.
        if (!tidied.empty() && text::is_digit(tidied.back()) && text::is_digit(word.front())) {
            tidied += ' ';
        }
        tidied += word;
    }
    return tidied;
}

std::string tidy_clause(std::string_view clause) {
    Scanner scanner("version specifier", text::strip(clause));
    const std::string comparison(scan_comparison(scanner));
    if (Specifier::try_parse(clause) || comparison.empty()) {
        return std::string(text::strip(clause));
    }

    auto operand = text::strip(scanner.rest(), " \t'\"");
    bool has_wildcard = false;
    while (remove_suffix(operand, ".*") || remove_suffix(operand, ".x")) {
        has_wildcard = true;
    }
    const bool is_bound = comparison == ">=" || comparison == "<";
    if (is_bound) {
        operand = text::partition(operand, "+").before;
    }
    return comparison + tidy_version(operand) + (has_wildcard && !is_bound ? ".*" : "");
}

/// Splits at commas, and also where a comparison follows a version with no comma between them.
Strings loose_clauses(std::string_view text) {
    Strings clauses;
    for (const std::string& whole : text::split(text, ",")) {
        for (auto piece = text::strip(whole); !piece.empty();) {
            std::size_t end = piece.find_first_not_of(comparison_starts);
            do {
                end = end == std::string_view::npos
                          ? end
                          : piece.find_first_of(comparison_starts, end + 1);
                // A "!" with no "=" after it ends an epoch.
            } while (end != std::string_view::npos && piece[end] == '!' &&
                     piece.substr(end, 2) != "!=");
            clauses.emplace_back(piece.substr(0, end));
            piece.remove_prefix(clauses.back().size());
        }
    }
    return clauses;
}

std::string tidy_specifiers(std::string_view text) {
    std::string tidied;
    for (const std::string& clause : loose_clauses(text)) {
        tidied += (tidied.empty() ? "" : ",") + tidy_clause(clause);
    }
    return tidied;
}

std::string tidy_requirement(std::string_view text) {
    const auto [head, marker, has_semicolon] = text::partition(text, ";");
    const std::size_t start = std::min(head.find_first_of("(<>=!~"), head.size());
    const std::string tail = text::strip(marker).empty() ? "" : ";" + std::string(marker);
    return std::string(text::strip(head.substr(0, start))) +
           tidy_specifiers(text::strip(head.substr(start), " \t()")) + tail;
}

}  // namespace

std::string repair_version(std::string_view text) {
    if (Version::try_parse(text)) {
        return std::string(text);
    }
    return Version::parse(accept_repair<Version>(text, tidy_version(text))).str();
}

std::string repair_specifiers(std::string_view text) {
    return is_valid<SpecifierSet>(text) ? std::string(text)
                                        : accept_repair<SpecifierSet>(text, tidy_specifiers(text));
}

std::string repair_requirement(std::string_view text) {
    if (is_valid<Requirement>(text)) {
        return std::string(text);
    }
    // The punctuation of a URL must not be taken for specifiers.
    const bool has_url = text.find('@') != std::string_view::npos;
    return accept_repair<Requirement>(text, has_url ? std::string(text) : tidy_requirement(text));
}

}  // namespace pyext::standards
