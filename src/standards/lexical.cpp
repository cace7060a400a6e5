#include "standards/lexical.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/error.hpp"

namespace pyext::standards {
namespace {

constexpr std::size_t longest_excerpt = 200;

}  // namespace

bool is_identifier(std::string_view name) {
    return !name.empty() && !text::is_digit(name.front()) && std::ranges::all_of(name, is_word);
}

bool is_dotted_identifier(std::string_view name) {
    return std::ranges::all_of(text::split(name, "."), is_identifier);
}

Strings content_lines(std::string_view source) {
    Strings lines;
    for (const std::string& raw : text::splitlines(source)) {
        const std::string_view line = text::strip(raw);
        if (!line.empty() && line.front() != '#') {
            lines.emplace_back(line);
        }
    }
    return lines;
}

void RepeatedText::add(std::string_view name, std::size_t times) {
    constexpr std::size_t most_mebibytes = 32;
    bytes_ += name.size() * times;
    if (bytes_ > most_mebibytes << 20U) {
        throw Error(ErrorKind::value, fmt::format("{}: names such as {}, counted once for each "
                                                  "entry below them, are past the limit of {} MiB",
                                                  subject_, excerpt(name), most_mebibytes));
    }
}

std::string shortened(std::string_view source) {
    return std::string(source.substr(0, longest_excerpt)) +
           (source.size() > longest_excerpt ? "..." : "");
}

std::string excerpt(std::string_view source) {
    return text::quoted(source.substr(0, longest_excerpt)) +
           (source.size() > longest_excerpt ? "..." : "");
}

}  // namespace pyext::standards
