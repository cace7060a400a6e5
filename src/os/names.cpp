#include "os/names.hpp"

#include <algorithm>

#include "os/text.hpp"

namespace pyext::os {
namespace {

NameCodec name_codec;

bool needs_no_codec(std::string_view bytes) {
    return name_codec.decode == nullptr ||
           std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; });
}

}  // namespace

void use_name_codec(NameCodec codec) { name_codec = std::move(codec); }

const std::string& name_encoding() { return name_codec.encoding; }

std::string name_as_text(std::string_view name) {
    return needs_no_codec(name) ? std::string(name) : name_codec.decode(name);
}

std::optional<std::string> text_as_name(std::string_view text) {
    return needs_no_codec(text) ? std::string(text) : name_codec.encode(text);
}

std::string text_as_sought_name(std::string_view text) {
    if (auto whole = text_as_name(text)) {
        return std::move(*whole);
    }
    std::string name;
    while (!text.empty()) {
        const std::size_t length = std::max<std::size_t>(text::character_length(text), 1);
        name += text_as_name(text.substr(0, length)).value_or(std::string(1, '\0'));
        text.remove_prefix(length);
    }
    return name;
}

}  // namespace pyext::os
