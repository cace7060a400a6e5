#include "os/colour.hpp"

#include <array>
#include <utility>

#include "os/text.hpp"

namespace pyext::colour {
namespace {

constexpr auto label_tones = std::to_array<std::pair<std::string_view, Tone>>(
    {{"error:", Tone::error}, {"warning:", Tone::warning}, {"hint:", Tone::note}});

void paint_label(std::string& line) {
    const std::size_t place_end = line.find(": ");
    if (place_end == std::string::npos) {
        return;
    }
    for (const std::size_t at : {line.find_first_not_of(' '), place_end + 2}) {
        for (const auto& [label, tone] : label_tones) {
            if (std::string_view(line).substr(at).starts_with(label)) {
                line.replace(at, label.size(), paint(label, tone));
                return;
            }
        }
    }
}

}  // namespace

std::string paint(std::string_view text, Tone tone) {
    constexpr auto starts =
        std::to_array<std::string_view>({"\x1b[1;32m", "\x1b[1;36m", "\x1b[1;33m", "\x1b[1;31m"});
    return std::string(starts.at(static_cast<std::size_t>(tone))).append(text).append("\x1b[0m");
}

std::string paint_labels(std::string_view message) {
    Strings lines = text::split(message, "\n");
    for (std::string& line : lines) {
        paint_label(line);
    }
    return text::join(lines, "\n");
}

}  // namespace pyext::colour
