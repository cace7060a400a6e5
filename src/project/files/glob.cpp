#include "project/files/glob.hpp"

#include <cstddef>
#include <unordered_map>

#include "os/path.hpp"
#include "project/files/wildcard.hpp"

namespace pyext::project {
namespace {

/// With several `**`, a folder comes up once for each way of splitting its path among them. Python
/// searches it every time, which repeats the matches and can take for ever.
constexpr std::size_t max_searches_of_folder = 8;

class Globber {
public:
    Globber(const std::string& pattern, GlobOptions options, FolderReader& reader)
        : pattern_(pattern), options_(options), reader_(reader) {}

    /// Every part of the pattern but the last can only match folders.
    std::vector<GlobMatch> expand(const std::string& pattern, bool only_folders) {
        std::vector<GlobMatch> matches;
        if (!Wildcard::has_magic(pattern)) {
            add_if_present(pattern, matches);
            return matches;
        }
        const std::string parent = path::dirname(pattern);
        const std::string name = path::basename(pattern);
        const Wildcard wildcard(name);
        const std::vector<GlobMatch> folders =
            parent.empty() ? std::vector{GlobMatch{"", os::FileType::directory}}
                           : expand(parent, true);
        std::unordered_map<std::string, std::size_t> searches;
        for (const auto& [folder, type] : folders) {
            if (type != os::FileType::directory ||
                ++searches[path::join(folder, "")] > max_searches_of_folder) {
                continue;
            }
            if (options_.recursive && name == "**") {
                matches.push_back({path::join(folder, ""), type});
                reader_.read_ahead(listed_name(folder), options_.hidden);
                add_tree(folder, only_folders, matches);
            } else if (Wildcard::has_magic(name)) {
                add_listed(folder, wildcard, options_.hidden || name.starts_with('.'), matches);
            } else {
                add_if_present(path::join(folder, name), matches);
            }
            check_name_count(matches.size(), pattern_);
        }
        return matches;
    }

private:
    static void add_if_present(const std::string& path, std::vector<GlobMatch>& matches) {
        // The system would read only up to the null byte, and find some other file.
        if (path.find('\0') != std::string::npos) {
            return;
        }
        const os::FileType type = os::status(path).type;
        if (type != os::FileType::missing || os::is_symlink(path)) {
            matches.push_back({path, type});
        }
    }

    /// `**` gives the folder where it starts with a final slash.
    static std::string listed_name(const std::string& folder) {
        return path::dirname(path::join(folder, ""));
    }

    void add_listed(const std::string& folder, const Wildcard& wildcard, bool hidden,
                    std::vector<GlobMatch>& matches) {
        for (const os::DirectoryEntry& entry : reader_.list(listed_name(folder))) {
            if ((hidden || !entry.name.starts_with('.')) && wildcard.matches(entry.name)) {
                matches.push_back({path::join(folder, entry.name), entry.type});
            }
        }
    }

    void add_tree(const std::string& folder, bool only_folders, std::vector<GlobMatch>& matches) {
        for (const os::DirectoryEntry& entry : reader_.list(listed_name(folder))) {
            if (!options_.hidden && entry.name.starts_with('.')) {
                continue;
            }
            const bool descend = can_descend(folder, entry);
            if (descend || !only_folders) {
                matches.push_back({path::join(folder, entry.name), entry.type});
            }
            if (descend) {
                add_tree(path::join(folder, entry.name), only_folders, matches);
            }
        }
    }

    const std::string& pattern_;
    GlobOptions options_;
    FolderReader& reader_;
};

}  // namespace

std::vector<GlobMatch> glob(const std::string& pattern, GlobOptions options, FolderReader& reader) {
    Wildcard::check_length(pattern);
    std::vector<GlobMatch> matches = Globber(pattern, options, reader).expand(pattern, false);
    std::erase_if(matches, [](const GlobMatch& match) { return match.path.empty(); });
    return matches;
}

Strings glob(const std::string& pattern, GlobOptions options) {
    FolderReader reader;
    Strings paths;
    for (GlobMatch& match : glob(pattern, options, reader)) {
        paths.push_back(std::move(match.path));
    }
    return paths;
}

}  // namespace pyext::project
