#include "toolchain/opening_includes.hpp"

#include <algorithm>
#include <array>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/text.hpp"
#include "toolchain/directives.hpp"

namespace pyext::toolchain {
namespace {

/// A precompiled header saves parsing, not instantiating. That halves a source with one of these,
/// and does almost nothing for pybind11 or the standard library.
constexpr auto heavy_headers =
    std::to_array<std::string_view>({"torch/extension.h", "torch/torch.h", "torch/all.h",
                                     "torch/script.h", "torch/python.h", "ATen/ATen.h"});

/// Headers that are known to have include guards.
constexpr auto guarded_prefixes =
    std::to_array<std::string_view>({"Python.h", "pybind11/", "torch/", "ATen/", "c10/", "stdio.h",
                                     "stdlib.h", "stdint.h", "string.h", "math.h"});

constexpr std::size_t opening_window = 8192;
constexpr int deepest_local_header = 4;

bool is_guarded(std::string_view header) {
    const bool is_standard = header.find_first_of("./") == std::string_view::npos;
    return is_standard || std::ranges::any_of(guarded_prefixes, [&](std::string_view prefix) {
               return header.starts_with(prefix);
           });
}

/// Any other macro could configure the headers that follow it.
bool is_guard_directive(const Strings& words) {
    if (words.size() != 2) {
        return false;
    }
    const std::string_view name = text::strip(words[1], "_");
    return (words[0] == "pragma" && name == "once") ||
           ((words[0] == "ifndef" || words[0] == "define") &&
            (name.ends_with("_H") || name.ends_with("_HPP")));
}

struct Opening {
    std::string lines;
    std::size_t heavy_length = 0;
};

void read_opening(const std::string& file, int depth, Opening& opening) {
    const std::string start = text::tidy_text(os::read_start(file, opening_window));
    std::string_view code = start;
    for (std::string_view line = next_directive(code); !line.empty(); line = next_directive(code)) {
        line = text::rstrip(text::partition(line, " //").before);
        if (depth > 0 && is_guard_directive(text::split(line))) {
            continue;
        }
        const std::string_view named = text::strip(text::partition(line, "include").after);
        const std::string header(text::strip(named, "<>\""));
        if (!line.starts_with("include") || header.size() + 2 != named.size()) {
            return;
        }
        const std::string beside = path::join(path::dirname(file), header);
        if (named.starts_with('"') && os::is_file(beside)) {
            if (depth < deepest_local_header) {
                read_opening(beside, depth + 1, opening);
            }
            return;
        }
        if (!is_guarded(header)) {
            return;
        }
        opening.lines.append("#include ").append(named).append("\n");
        if (std::ranges::find(heavy_headers, header) != heavy_headers.end()) {
            opening.heavy_length = opening.lines.size();
        }
    }
}

}  // namespace

std::string heavy_opening(const std::string& source) {
    Opening opening;
    read_opening(source, 0, opening);
    return opening.lines.substr(0, opening.heavy_length);
}

}  // namespace pyext::toolchain
