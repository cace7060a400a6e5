#include "standards/older_formats.hpp"

#include <algorithm>

#include "os/error.hpp"
#include "standards/lexical.hpp"

namespace pyext::standards {

std::pair<std::string, std::optional<std::string>> split_predicate(std::string_view written,
                                                                   std::string_view example) {
    const auto [before, after, has_detail] = text::partition(text::strip(written), "(");
    const std::string name(text::rstrip(before));
    const bool is_ascii =
        std::ranges::all_of(name, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
    if (!is_ascii || !is_dotted_identifier(name) || (has_detail && !after.ends_with(')'))) {
        throw Error(ErrorKind::value,
                    excerpt(written) + " is not of the form " + text::quoted(example));
    }
    if (!has_detail) {
        return {name, std::nullopt};
    }
    return {name, std::string(after.substr(0, after.size() - 1))};
}

std::pair<std::string, std::string> split_comparison(std::string_view written) {
    const std::string_view clause = text::strip(written);
    for (const std::string_view sign : {"<=", ">=", "==", "!=", "<", ">"}) {
        if (clause.starts_with(sign) && clause.size() > sign.size()) {
            return {std::string(sign), std::string(text::lstrip(clause.substr(sign.size())))};
        }
    }
    throw Error(ErrorKind::value, excerpt(written) + " is not a comparison and a version");
}

std::vector<Section> split_sections(std::string_view source) {
    std::vector<Section> sections(1);
    for (const std::string& line : content_lines(source)) {
        if (!line.starts_with('[')) {
            sections.back().second.push_back(line);
        } else if (line.ends_with(']')) {
            const std::string_view name = std::string_view(line).substr(1, line.size() - 2);
            sections.emplace_back(text::strip(name), Strings());
        } else {
            throw Error(ErrorKind::value,
                        "the section header " + excerpt(line) + " has no closing bracket");
        }
    }
    if (sections.size() > 1 && sections.front().second.empty()) {
        sections.erase(sections.begin());
    }
    return sections;
}

}  // namespace pyext::standards
