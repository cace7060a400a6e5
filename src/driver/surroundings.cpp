#include "driver/surroundings.hpp"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <set>

#include "commands/copy/tree_copier.hpp"
#include "driver/tree_walk.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "os/text.hpp"

namespace pyext::driver {
namespace {

/// In each folder above the copy, a link to the real folder.
constexpr std::string_view anchor = ".pyext-real";

/// The NAME of each `../NAME` or `"..", "NAME"` in the short files of `project`.
std::set<std::string> names_after_dots(const std::string& project) {
    constexpr std::uint64_t longest_script = 64U << 10U;
    std::set<std::string> names;
    all_below(project, [&](const std::string& place, const os::DirectoryEntry& entry) {
        const bool is_short = !entry.is_symlink && os::status(place).size <= longest_script;
        const std::string content = is_short ? os::read_regular_file(place) : "";
        for (std::size_t at = 0; (at = content.find("..", at)) != std::string::npos;) {
            at = std::min(content.find_first_not_of("/\"', ", at + 2), content.size());
            const std::string_view rest = std::string_view(content).substr(at, NAME_MAX);
            names.emplace(rest.substr(0, rest.find_first_of("/\"' \t\r\n;)")));
        }
        return true;
    });
    return names;
}

bool is_small(const std::string& real) {
    std::size_t files = 5000;
    std::uint64_t bytes = os::status(real).size;
    constexpr std::uint64_t most_bytes = std::uint64_t{64} << 20U;
    return all_below(real,
                     [&](const std::string& place, const os::DirectoryEntry& /*unused*/) {
                         bytes += os::status(place).size;
                         return --files > 0 && bytes <= most_bytes;
                     }) &&
           bytes <= most_bytes;
}

void copy_whole(const commands::Mirror& mirror) {
    const auto never = [](const std::string& /*unused*/) { return false; };
    commands::CopyReport report;
    commands::TreeCopier copier(mirror, {never, never, {}}, report);
    copier.add(mirror.root, commands::TreeCopier::Content::all);
    copier.flush();
}

}  // namespace

void mirror_surroundings(const commands::Mirror& mirror) {
    const std::set<std::string> named = names_after_dots(mirror.of(mirror.root));
    for (std::string above = mirror.root; above != "/";) {
        above = path::dirname(above);
        std::ignore = ::symlink(above.c_str(), path::join(mirror.of(above), anchor).c_str());
        for (const std::string& name : os::list_names(above)) {
            const std::string real = path::join(above, name);
            // Through a `.git`, git would write to the real repository.
            if (name == ".git" || os::is_temporary_name(name) || os::exists(mirror.of(real))) {
                continue;
            }
            if (above != "/" && named.contains(name) && !os::is_symlink(real) && is_small(real)) {
                copy_whole({.root = real, .top = mirror.top});
            } else {
                std::ignore = ::symlink(path::join(anchor, name).c_str(), mirror.of(real).c_str());
            }
        }
    }
}

std::optional<std::string> copied_link(const commands::Mirror& mirror) {
    std::optional<std::string> name;
    all_below(
        mirror.of(mirror.root), [&](const std::string& place, const os::DirectoryEntry& entry) {
            const std::string target = entry.is_symlink ? os::read_link(place).value_or("") : "";
            if (path::dirname(target) == anchor) {
                name = path::basename(target);
            }
            return !name;
        });
    return name;
}

}  // namespace pyext::driver
