#include <iconv.h>
#include <langinfo.h>

#include <clocale>
#include <cstdint>

#include "os/environment.hpp"
#include "os/names.hpp"

namespace pyext::os {

std::optional<std::string> convert_charset(std::string_view source, const char* from,
                                           const char* to) {
    constexpr std::size_t most_growth = 4;
    iconv_t converter = ::iconv_open(to, from);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return std::nullopt;
    }
    std::string input(source);
    std::string output(input.size() * most_growth, '\0');
    char* next_input = input.data();
    char* next_output = output.data();
    std::size_t unread = input.size();
    std::size_t room = output.size();
    const bool is_exact = ::iconv(converter, &next_input, &unread, &next_output, &room) == 0;
    ::iconv_close(converter);
    output.resize(output.size() - room);
    return is_exact ? std::optional(output) : std::nullopt;
}

namespace {

std::string decode_from_locale(std::string_view name) {
    return convert_charset(name, name_encoding().c_str(), "UTF-8").value_or("\xff");
}

std::optional<std::string> encode_for_locale(std::string_view text) {
    return convert_charset(text, "UTF-8", name_encoding().c_str());
}

}  // namespace

void use_locale_codec() {
    locale_t locale = ::newlocale(LC_CTYPE_MASK, "", nullptr);
    if (locale == nullptr) {
        return;
    }
    const std::string encoding = ::nl_langinfo_l(CODESET, locale);
    ::freelocale(locale);
    // Python takes the C locale, whose encoding this is, for UTF-8.
    constexpr std::string_view ascii = "ANSI_X3.4-1968";
    if (encoding != "UTF-8" && encoding != ascii && get_variable("PYTHONUTF8") != "1") {
        use_name_codec({encoding, &decode_from_locale, &encode_for_locale});
    }
}

}  // namespace pyext::os
