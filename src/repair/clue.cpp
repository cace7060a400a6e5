#include "repair/clue.hpp"

namespace pyext::repair {
namespace {

constexpr std::string_view clue_tag = "clue1";
constexpr std::size_t fixed_fields = 4;
constexpr std::size_t fields_of_repair = 3;

std::string escaped_field(std::string_view field) {
    return text::replace(text::replace(text::replace(field, "%", "%p"), "\t", "%t"), "\n", "%n");
}

std::string unescaped_field(std::string_view field) {
    return text::replace(text::replace(text::replace(field, "%n", "\n"), "%t", "\t"), "%p", "%");
}

}  // namespace

std::string encode_clue(const Clue& clue) {
    Strings fields = {std::string(clue_tag), std::to_string(static_cast<int>(clue.kind)),
                      clue.subject, clue.text};
    for (const Applied& repair : clue.repairs) {
        extend(fields, {repair.name, repair.subject, repair.flags});
    }
    for (std::string& field : fields) {
        field = escaped_field(field);
    }
    return text::join(fields, "\t") + "\n";
}

std::vector<Clue> decode_clues(std::string_view lines) {
    std::vector<Clue> clues;
    for (const std::string& line : text::split(text::rpartition(lines, "\n").before, "\n")) {
        Strings fields = text::split(line, "\t");
        const long long kind = fields.size() < fixed_fields || fields[0] != clue_tag
                                   ? -1
                                   : text::to_integer(fields[1]).value_or(-1);
        if (kind < 0 || kind > static_cast<int>(Clue::Kind::make)) {
            continue;
        }
        for (std::string& field : fields) {
            field = unescaped_field(field);
        }
        Clue& clue = clues.emplace_back(Clue{static_cast<Clue::Kind>(kind), fields[2], fields[3]});
        for (std::size_t at = fixed_fields; at + fields_of_repair <= fields.size();
             at += fields_of_repair) {
            if (find(fields[at]) != nullptr) {
                clue.repairs.push_back({fields[at], fields[at + 1], fields[at + 2]});
            }
        }
    }
    return clues;
}

}  // namespace pyext::repair
