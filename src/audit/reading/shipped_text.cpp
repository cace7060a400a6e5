#include "audit/reading/shipped_text.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/text.hpp"

namespace pyext::audit {
namespace {

std::string squeezed(std::string_view text) {
    std::string dense = text::tidy_text(text);
    std::erase_if(dense, text::is_space);
    return dense;
}

}  // namespace

void ShippedText::note_literal(std::string_view literal) { literals_ += squeezed(literal) + "\n"; }

bool ShippedText::holds_whole(const std::string& dense) {
    constexpr std::uint64_t largest_file = std::uint64_t{4} << 20U;
    return text::contains(literals_, dense) || std::ranges::any_of(files_, [&](auto& entry) {
               auto& [file, content] = entry;
               if (!content) {
                   const os::FileStatus found = os::status(file);
                   const bool is_fit =
                       found.type == os::FileType::regular && found.size < largest_file;
                   content = is_fit ? squeezed(os::read_file(file)) : "";
               }
               return text::contains(*content, dense);
           });
}

std::optional<std::string> ShippedText::file_of(std::string_view code) const {
    const std::string dense = squeezed(code);
    const auto found =
        std::ranges::find_if(files_, [&](const auto& entry) { return entry.second == dense; });
    return found == files_.end() || dense.empty() ? std::nullopt : std::optional(found->first);
}

bool ShippedText::holds(std::string_view code) {
    return holds_whole(squeezed(code)) ||
           std::ranges::all_of(text::splitlines(code), [this](const std::string& line) {
               return holds_whole(squeezed(line));
           });
}

}  // namespace pyext::audit
