#include "exec/driver/mapped_folders.hpp"

#include <algorithm>
#include <ranges>

#include "os/file_search.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"

namespace pyext::exec {
namespace {

/// `text`, with `edit` applied to each line that begins with `start`.
template <typename Edit>
std::string with_edited_lines(std::string_view text, std::string_view start, Edit edit) {
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        const std::string_view line =
            text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
        if (line.starts_with(start)) {
            result += edit(line);
        } else {
            result += line;
        }
        text.remove_prefix(line.size());
    }
    return result;
}

}  // namespace

MappedFolders::MappedFolders(const ParsedCommand& command) : prefixes_(command.context()) {
    for (const PrefixMap::Root& root : prefixes_.all()) {
        if (std::ranges::any_of(command.own_maps, [&](const std::string& word) {
                return text::contains(word, "=" + root.folder + "=");
            })) {
            roots_.push_back(root);
        }
    }
}

std::string MappedFolders::map(const std::string& path) const {
    for (const PrefixMap::Root& root : std::views::reverse(roots_)) {
        if (path::is_within(path, root.folder)) {
            return std::string(root.replacement) + path.substr(root.folder.size());
        }
    }
    return path;
}

std::string MappedFolders::map_directives(std::string_view code, std::string_view directive) const {
    return with_edited_lines(code, directive, [this](std::string_view line) {
        const auto [start, rest, found] = text::partition(line, "\"");
        return found ? std::string(start) + '"' + map(std::string(rest)) : std::string(line);
    });
}

std::string MappedFolders::digest_of_preprocessed(const std::string& file) const {
    const std::string content = os::read_file(file);
    return store::digest_of(prefixes_.all().empty()
                                ? content
                                : with_edited_lines(content, "# ", [this](std::string_view line) {
                                      return prefixes_.hide(std::string(line));
                                  }));
}

bool MappedFolders::are_mentioned_in(const std::string& file) const {
    Strings spellings = prefixes_.folders();
    for (const std::string& folder : prefixes_.folders()) {
        Strings bytes;
        for (const char byte : folder) {
            bytes.push_back(std::to_string(static_cast<unsigned char>(byte)));
        }
        spellings.push_back(text::join(bytes, ", "));
    }
    return !spellings.empty() && os::file_mentions(file, spellings);
}

}  // namespace pyext::exec
