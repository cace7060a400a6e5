#include "sources/saved_text.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <array>

#include "os/descriptor.hpp"
#include "os/error.hpp"
#include "os/names.hpp"
#include "os/text.hpp"

namespace pyext::sources {

std::string as_saved_text(const std::string& bytes, const std::string& name,
                          std::size_t limit_mib) {
    using namespace std::string_view_literals;
    if (bytes.size() > limit_mib << 20U) {
        throw Error(ErrorKind::usage, fmt::format("is larger than the limit of {} MiB", limit_mib))
            .at(name);
    }
    // PowerShell writes UTF-16 for `pip freeze > requirements.txt`.
    const bool is_utf32 =
        bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv);
    const bool is_wide = is_utf32 || bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
    std::string saved = text::tidy_text(
        is_wide
            ? os::convert_charset(bytes, is_utf32 ? "UTF-32" : "UTF-16", "UTF-8").value_or(bytes)
            : bytes);
    if (saved.find('\0') != std::string::npos) {
        throw Error(ErrorKind::usage, "has null bytes, so it is not text in UTF-8; save it as that")
            .at(name);
    }
    return saved;
}

std::string read_saved_text(const std::string& file, std::size_t limit_mib) {
    const auto opened = os::Descriptor::open(file, O_RDONLY);
    std::string bytes;
    std::array<char, 1U << 16U> block{};
    for (std::size_t size = 1; size != 0 && bytes.size() <= limit_mib << 20U;) {
        size = opened.read_some(block);
        bytes.append(block.data(), size);
    }
    return as_saved_text(bytes, file, limit_mib);
}

}  // namespace pyext::sources
