#include "standards/legacy_version.hpp"

#include <fmt/format.h>

#include "standards/scanner.hpp"

namespace pyext::standards {
namespace {

// Words start with '*', which sorts before every digit.
constexpr std::string_view final_word = "*final";
constexpr std::string_view patch_word = "*final-";
constexpr std::string_view padded_zero = "00000000";

void drop_trailing(Strings& key, std::string_view part) {
    while (!key.empty() && key.back() == part) {
        key.pop_back();
    }
}

void add_word(Strings& key, std::string_view word) {
    if (word == "pre" || word == "preview" || word == "rc") {
        word = "c";
    }
    if (word == "dev") {
        word = "@";  // Sorts before every letter.
    }
    const std::string part = word == "-" ? std::string(patch_word) : fmt::format("*{}", word);
    if (part < final_word) {
        drop_trailing(key, patch_word);
    }
    drop_trailing(key, padded_zero);
    key.push_back(part);
}

}  // namespace

Strings legacy_version_key(std::string_view version) {
    const std::string lowered = text::lower(version);
    const auto is_symbol = [](char c) { return !text::is_alnum(c) && c != '.' && c != '-'; };
    Strings key;
    for (Scanner scanner("version", lowered); !scanner.at_end();) {
        if (const auto digits = scanner.take_while(text::is_digit); !digits.empty()) {
            key.push_back(fmt::format("{:0>8}", digits));
        } else if (const auto letters = scanner.take_while(text::is_alpha); !letters.empty()) {
            add_word(key, letters);
        } else if (scanner.take("-")) {
            add_word(key, "-");
        } else if (!scanner.take(".")) {
            add_word(key, scanner.take_while(is_symbol));
        }
    }
    add_word(key, "final");
    return key;
}

}  // namespace pyext::standards
