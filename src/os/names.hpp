#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Where a name meets text. Paths, arguments and variables are the system's bytes, in the encoding
/// that Python calls the file system's. Text is UTF-8. The two are the same until a codec is set.
namespace pyext::os {

/// Its functions may call Python, so everything below belongs on the thread that holds the GIL.
struct NameCodec {
    std::string encoding = "UTF-8";
    std::string (*decode)(std::string_view name) = nullptr;
    std::optional<std::string> (*encode)(std::string_view text) = nullptr;
};

void use_name_codec(NameCodec codec);
/// For a process without Python: the codec that a Python would choose with the same variables.
void use_locale_codec();

/// Through iconv(3). Nothing if `source` is not in the one encoding, or does not fit the other.
[[nodiscard]] std::optional<std::string> convert_charset(std::string_view source, const char* from,
                                                         const char* to);
[[nodiscard]] const std::string& name_encoding();

/// The result is valid UTF-8 only if the codec can read all of `name`.
[[nodiscard]] std::string name_as_text(std::string_view name);

/// Nothing if the codec lacks one of the characters.
[[nodiscard]] std::optional<std::string> text_as_name(std::string_view text);

/// For a name or pattern that is only looked for. A character that the codec lacks becomes a null
/// byte, which no file's name has: test for one before the result reaches the system.
[[nodiscard]] std::string text_as_sought_name(std::string_view text);

}  // namespace pyext::os
