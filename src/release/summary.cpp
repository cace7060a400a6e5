#include "release/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/path.hpp"

namespace pyext::release {
namespace {

std::string spelled_size(std::uint64_t bytes) {
    constexpr double thousand = 1000;
    const double kilobytes = static_cast<double>(bytes) / thousand;
    return bytes == 0             ? "-"
           : kilobytes < thousand ? fmt::format("{:.1f} kB", kilobytes)
                                  : fmt::format("{:.1f} MB", kilobytes / thousand);
}

}  // namespace

std::string Summary::text() const {
    std::vector<Strings> lines = {{"Wheel", "Tag", "Size", "Result"}};
    for (const SummaryRow& row : rows) {
        lines.push_back({text::printable(row.file),
                         row.tag.empty() ? "-" : text::printable(row.tag), spelled_size(row.size),
                         row.result});
    }
    const auto width = [&](std::size_t column) {
        return std::ranges::max(lines, {},
                                [&](const Strings& line) { return line[column].size(); })[column]
            .size();
    };
    std::string shown;
    for (const Strings& line : lines) {
        shown += fmt::format("{:<{}}  {:<{}}  {:>{}}  {}\n", line[0], width(0), line[1], width(1),
                             line[2], width(2), line[3]);
    }
    if (!left_out.empty()) {
        shown += "Left out, since this pyext does not serve them: Python " +
                 text::printable(text::join(left_out, ", ")) + "\n";
    }
    const bool is_near = path::is_within(output, path::current_directory());
    const std::string folder = text::printable(is_near ? path::relative(output) : output);
    for (const std::string& library : bundled) {
        shown += "Bundled: " + text::printable(library) + "\n";
    }
    if (!strangers.empty()) {
        shown += fmt::format("Also in {}, and not of this release: {}\n", folder,
                             text::printable(text::join(strangers, ", ")));
    }
    for (const std::string& remark : remarks) {
        shown += text::printable(remark) + "\n";
    }
    return shown +
           (has_passed
                ? fmt::format("Wrote {} files to {}. Nothing was uploaded.\n", rows.size(), folder)
                : fmt::format("The release has failed. Nothing was written to {}.\n", folder));
}

}  // namespace pyext::release
