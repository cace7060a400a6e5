#include "commands/copy/git_checkout.hpp"

#include <unistd.h>

#include <algorithm>

#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::commands {
namespace {

constexpr std::uint64_t largest_git_file = std::uint64_t{256} << 20U;

/// Where a file that holds one path leads, from the folder that it is in.
std::optional<std::string> follow_pointer(const std::string& file, std::string_view label = {}) {
    const std::string content = read_git_file(file);
    if (content.size() <= label.size() || !content.starts_with(label) ||
        content.find('\0') != std::string::npos) {
        return std::nullopt;
    }
    const std::string_view named = std::string_view(content).substr(label.size());
    return path::real(path::join(path::dirname(file), text::strip(named, "\r\n")));
}

std::string git_unquoted(std::string_view written) {
    std::string value;
    bool is_quoted = false;
    for (std::size_t at = 0; at < written.size(); ++at) {
        const char c = written[at];
        if (c == '"') {
            is_quoted = !is_quoted;
        } else if (c == '\\' && at + 1 < written.size()) {
            ++at;
            value += written[at] == 'n' ? '\n' : written[at];
        } else if (!is_quoted && (c == '#' || c == ';')) {
            return std::string(text::strip(value, " \t"));
        } else {
            value += c;
        }
    }
    return value;
}

/// Git refuses a repository that a stranger has put above the project, and would not know its copy.
bool has_expected_owner(const std::string& git, const std::string& project) {
    struct stat found{};
    struct stat below{};
    return ::lstat(git.c_str(), &found) == 0 && ::stat(project.c_str(), &below) == 0 &&
           (found.st_uid == ::geteuid() || found.st_uid == below.st_uid);
}

void name_replacements(const std::string& top,
                       std::vector<std::pair<std::string, GitIndex>>& parts) {
    std::map<std::uint32_t, std::string> names;
    for (const auto& [file, index] : parts) {
        for (const GitIndex::Entry& entry : index.entries()) {
            if (struct stat found{}; path::stays_inside(entry.name) &&
                                     ::lstat(path::join(top, entry.name).c_str(), &found) == 0) {
                names.emplace(static_cast<std::uint32_t>(found.st_ino), entry.name);
            }
        }
    }
    for (auto& [file, index] : parts) {
        index.name_by_inode(names);
    }
}

}  // namespace

std::string read_git_file(const std::string& file) {
    const bool is_plain = path::real(file) == file && os::status(file).size <= largest_git_file;
    return is_plain ? os::read_regular_file(file) : "";
}

std::optional<Checkout> Checkout::at(const std::string& folder) {
    const std::string git = path::join(folder, ".git");
    const auto own = os::is_directory(git) ? path::real(git) : follow_pointer(git, "gitdir: ");
    if (!own || !os::exists(path::join(*own, "HEAD"))) {
        return std::nullopt;
    }
    return Checkout{folder, *own, follow_pointer(path::join(*own, "commondir")).value_or(*own)};
}

std::optional<Checkout> Checkout::around(const std::string& folder) {
    Strings ceilings = text::split(os::get_variable("GIT_CEILING_DIRECTORIES").value_or(""), ":");
    std::erase_if(ceilings, [](const std::string& each) { return !path::is_absolute(each); });
    std::ranges::transform(ceilings, ceilings.begin(), path::real);
    const std::uint64_t device = os::status(folder).device;
    for (std::string top = folder;;) {
        if (auto found = at(top)) {
            return top == folder || has_expected_owner(path::join(top, ".git"), folder)
                       ? found
                       : std::nullopt;
        }
        const std::string parent = path::dirname(top);
        if (parent == top || text::is_among(parent, ceilings) ||
            os::status(parent).device != device) {
            return std::nullopt;
        }
        top = parent;
    }
}

bool Checkout::is_named_by_repository() const {
    if (own != common) {
        return path::dirname(own) == path::join(common, "worktrees") &&
               follow_pointer(path::join(own, "gitdir")) == path::join(top, ".git");
    }
    const std::string tree =
        git_setting(read_git_file(path::join(own, "config")), "core", "worktree");
    return !tree.empty() && path::real(path::join(own, tree)) == top;
}

std::vector<std::pair<std::string, GitIndex>> Checkout::indexes() const {
    const std::string format =
        git_setting(read_git_file(path::join(common, "config")), "extensions", "objectformat");
    std::vector<std::pair<std::string, GitIndex>> found;
    for (const std::string& name : os::list_names(own)) {
        if (name == "index" || name.starts_with("sharedindex.")) {
            const std::string file = path::join(own, name);
            found.emplace_back(
                file, GitIndex(read_git_file(file),
                               format == "sha256" ? GitIndex::sha256_size : GitIndex::sha1_size));
        }
    }
    if (found.size() > 1) {
        name_replacements(top, found);
    }
    return found;
}

Strings Checkout::tracked_below(const std::string& folder) const {
    Strings files;
    for (const auto& [file, index] : indexes()) {
        for (const GitIndex::Entry& entry : index.entries()) {
            if (std::string tracked = path::join(top, entry.name);
                path::stays_inside(entry.name) && path::is_within(tracked, folder)) {
                files.push_back(std::move(tracked));
            }
        }
    }
    std::ranges::sort(files);
    return files;
}

std::string git_setting(std::string_view config, std::string_view section, std::string_view key) {
    std::string value;
    bool is_in_section = false;
    for (auto lines = text::partition(config, "\n"); lines.found || !lines.before.empty();
         lines = text::partition(lines.after, "\n")) {
        const std::string_view line = text::strip(lines.before);
        const auto [name, written, has_value] = text::partition(line, "=");
        if (line.starts_with('[')) {
            is_in_section = text::lower(text::partition(line.substr(1), "]").before) == section;
        } else if (is_in_section && text::lower(text::strip(name)) == key) {
            value = git_unquoted(text::strip(written));
        }
    }
    return value;
}

std::string git_quoted(std::string_view text) {
    const std::string escaped = text::replace(text::replace(text, "\\", "\\\\"), "\"", "\\\"");
    return '"' + text::replace(escaped, "\n", "\\n") + '"';
}

Strings alternates_of(const std::string& objects) {
    constexpr std::size_t most_alternates = 64;
    const std::string list = read_git_file(path::join(objects, "info/alternates"));
    Strings stores;
    for (auto lines = text::partition(list, "\n");
         (lines.found || !lines.before.empty()) && stores.size() < most_alternates;
         lines = text::partition(lines.after, "\n")) {
        const std::string line(lines.before);
        if (!line.empty() && !line.starts_with('#') && line.find('\0') == std::string::npos) {
            stores.push_back(
                path::real(path::join(objects, line.starts_with('"') ? git_unquoted(line) : line)));
        }
    }
    return stores;
}

std::string user_ignore_patterns() {
    const std::string home = os::get_variable("HOME").value_or("");
    std::string settings = os::get_variable("XDG_CONFIG_HOME").value_or("");
    settings = path::join(settings.empty() ? path::join(home, ".config") : settings, "git");
    std::string file = path::join(settings, "ignore");
    for (const std::string& config :
         {path::join(settings, "config"), path::join(home, ".gitconfig")}) {
        const std::string named =
            path::is_absolute(config)
                ? git_setting(os::read_regular_file(config), "core", "excludesfile")
                : "";
        if (!named.empty()) {
            file = named.starts_with("~/") ? home + named.substr(1) : named;
        }
    }
    return path::is_absolute(file) ? os::read_regular_file(file) : "";
}

}  // namespace pyext::commands
