#include "toolchain/directives.hpp"

#include <algorithm>

#include "os/text.hpp"

namespace pyext::toolchain {
namespace {

bool has_plain_line_ends(std::string_view code) {
    const std::string plain = text::replace(code, "\r\n", "\n");
    for (const std::string& line : text::split(plain, "\n")) {
        if (text::rstrip(line).ends_with('\\') || text::rstrip(line).ends_with("?\?/")) {
            return false;
        }
    }
    return !text::contains(plain, "\r");
}

}  // namespace

std::string_view next_directive(std::string_view& code) {
    for (std::string_view rest = code;;) {
        rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n\f"), rest.size()));
        if (rest.starts_with("/*")) {
            rest = text::partition(rest.substr(2), "*/").after;
            continue;
        }
        const auto [line, next, is_whole] = text::partition(rest, "\n");
        if (!is_whole || !(line.starts_with("//") || line.starts_with('#'))) {
            return {};
        }
        rest = next;
        if (line.starts_with('#')) {
            const std::size_t comment = line.rfind("/*");
            if ((comment != std::string_view::npos &&
                 !text::contains(line.substr(comment + 2), "*/")) ||
                !has_plain_line_ends(code.substr(0, code.size() - rest.size()))) {
                return {};
            }
            code = rest;
            return text::strip(line.substr(1));
        }
    }
}

bool reserves_register(std::string_view code) {
    constexpr std::string_view word = "register";
    for (std::size_t at = code.find(word); at != std::string_view::npos;
         at = code.find(word, at + 1)) {
        const std::string_view rest = code.substr(at + word.size());
        if (rest.empty() || !text::is_space(rest.front())) {
            continue;
        }
        const std::string declarator =
            text::join(text::split(rest.substr(0, rest.find_first_of(";{"))), "");
        if (text::any_listed("asm( asm__(",
                             [&](auto label) { return text::contains(declarator, label); })) {
            return true;
        }
    }
    return false;
}

}  // namespace pyext::toolchain
