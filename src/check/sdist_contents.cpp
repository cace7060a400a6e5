#include "check/sdist_contents.hpp"

#include <fmt/core.h>

#include <set>

#include "archive/archive_reader.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"

namespace pyext::check {
namespace {

bool belongs_to_a_tool(const std::string& name) {
    return name.starts_with(".git") || name.ends_with(".egg-info") ||
           text::is_among(name, {".hg", ".svn", "__pycache__"});
}

}  // namespace

Strings files_left_out(const std::string& sdist, const std::string& copy, std::int64_t start_ns) {
    std::set<std::string, std::less<>> shipped;
    archive::ArchiveReader reader(sdist);
    while (const auto member = reader.next()) {
        shipped.emplace(text::partition(member->name, "/").after);
    }
    Strings left_out;
    for (Strings folders = {""}; !folders.empty();) {
        const std::string folder = std::move(folders.back());
        folders.pop_back();
        for (const os::DirectoryEntry& entry : os::list_directory(path::join(copy, folder))) {
            const std::string name = path::join(folder, entry.name);
            if (entry.is_symlink || belongs_to_a_tool(entry.name) || name == "build") {
                continue;
            }
            if (entry.type == os::FileType::directory) {
                folders.push_back(name);
            } else if (!shipped.contains(name) &&
                       os::status(path::join(copy, name)).changed_ns <= start_ns) {
                left_out.push_back(path::join(copy, name));
            }
        }
    }
    return left_out;
}

void warn_of_files_left_out(const Strings& read, const std::string& copy) {
    constexpr std::size_t most_named = 10;
    Strings names;
    for (std::size_t index = 0; index < std::min(read.size(), most_named); ++index) {
        names.push_back(text::printable(path::relative(read[index], copy)));
    }
    if (read.size() > most_named) {
        names.push_back(fmt::format("and {} more", read.size() - most_named));
    }
    if (!names.empty()) {
        log::warning(
            "the wheel's build read files that the sdist lacks: " + text::join(names, ", ") +
            "\n  hint: a build from the sdist may fail or differ; add them to MANIFEST.in");
    }
}

}  // namespace pyext::check
