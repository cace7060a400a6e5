#include "sandbox/linux/bubblewrap.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>
#include <utility>

#include "os/environment.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "sandbox/policy/readable_paths.hpp"

namespace pyext::sandbox {
namespace {

/// bubblewrap's options but for the mount point, by mount point: each comes after those above it.
using Mounts = std::map<std::string, Strings>;

const char* bind_option(const std::string& path, Access access) {
    if (access == Access::read) {
        return "--ro-bind";
    }
    return path::is_within(path, "/dev") ? "--dev-bind" : "--bind";
}

/// Whether the real folder that holds `place` is visible.
bool is_bound(const std::string& place, const Mounts& mounts) {
    for (std::string above = place; above != "/";) {
        above = path::dirname(above);
        if (const auto mount = mounts.find(above); mount != mounts.end()) {
            return mount->second.size() > 1 && mount->second.back() == above;
        }
    }
    return false;
}

/// The entries of `folder` that must stay hidden if it is mounted whole. Nothing if that takes more
/// than covering folders.
std::optional<Strings> entries_to_cover(const std::string& folder, const Mounts& mounts) {
    Strings covered;
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        const std::string place = path::join(folder, entry.name);
        if (entry.is_symlink || mounts.contains(place)) {
            continue;
        }
        if (entry.type != os::FileType::directory || ::access(place.c_str(), R_OK) != 0) {
            return std::nullopt;
        }
        if (!os::list_directory(place).empty()) {
            covered.push_back(place);
        }
    }
    return covered;
}

/// Each mount costs half a millisecond, so the parts of an installation become one mount where it
/// has nothing else to show. In /usr, the other folders are covered. Returns the covers.
Strings merge_sibling_mounts(Mounts& mounts) {
    constexpr std::size_t fewest_siblings = 3;
    Strings covers;
    std::set<std::string, std::greater<>> parents;
    for (const auto& [place, option] : mounts) {
        parents.insert(path::dirname(place));
    }
    for (const std::string& parent : parents) {
        const auto is_shown_sibling = [&](const Mounts::value_type& mount) {
            return mount.second.front() == "--ro-bind" && path::dirname(mount.first) == parent;
        };
        const bool is_system = parent == "/usr" || parent == "/usr/local";
        const bool is_prefix = mounts.contains(parent + "/bin") && mounts.contains(parent + "/lib");
        if (parent == "/" || holds_home(parent) || mounts.contains(parent) || !is_prefix ||
            std::cmp_less(std::ranges::count_if(mounts, is_shown_sibling), fewest_siblings)) {
            continue;
        }
        const auto covered = entries_to_cover(parent, mounts);
        if (covered && (is_system || covered->empty())) {
            std::erase_if(mounts, is_shown_sibling);
            mounts[parent] = {"--ro-bind", parent};
            extend(covers, *covered);
        }
    }
    for (const std::string& place : covers) {
        mounts[place] = {"--tmpfs"};
    }
    return covers;
}

/// Gives the build a /tmp of its own. The folders that lead to mounts below it go on separate file
/// systems, which are returned to be made read-only: a write to one would seem to reach the real
/// folder, and renaming one would move a mount to where the supervisor takes files to be private.
Strings add_private_tmp(Mounts& mounts, const Workspace& workspace) {
    constexpr std::string_view prefix = "/tmp/";
    Strings added;
    for (const auto& [place, option] : mounts) {
        const std::string top = place.substr(0, place.find('/', prefix.size()));
        if (place.starts_with(prefix) && !mounts.contains(top) && !text::is_among(top, added)) {
            added.push_back(top);
        }
    }
    for (const std::string& top : added) {
        mounts[top] = {"--tmpfs"};
    }
    mounts["/tmp"] = {"--bind", workspace.system_temporary()};
    return added;
}

/// A small file in /etc is copied onto bubblewrap's own root, which costs less than a mount.
void copy_small_settings(Mounts& mounts, std::vector<os::Descriptor>& files, int first_number) {
    constexpr std::uint64_t largest_copied = std::uint64_t{256} << 10U;
    for (auto& [place, option] : mounts) {
        if (option.front() != "--ro-bind" || path::dirname(place) != "/etc") {
            continue;
        }
        os::Descriptor file(::open(place.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
        if (file.is_open() && os::status(file).type == os::FileType::regular &&
            os::status(file).size <= largest_copied) {
            option = {"--file", std::to_string(first_number + std::ssize(files))};
            files.push_back(std::move(file));
        }
    }
}

}  // namespace

std::string find_bubblewrap(const std::string& project) {
    for (const std::string& folder :
         text::split(os::get_variable("PATH").value_or("/usr/bin"), ":")) {
        std::string program = path::join(folder, "bwrap");
        if (path::is_absolute(folder) && os::is_executable_file(program) &&
            !path::is_within(path::real(folder), project) &&
            !path::is_within(path::real(program), project)) {
            return program;
        }
    }
    throw Error(ErrorKind::platform, "bwrap is not on PATH");
}

Strings bubblewrap_options(const Policy& policy, const Workspace& workspace,
                           std::vector<os::Descriptor>& files, int first_number) {
    Mounts mounts{
        {"/dev", {"--dev"}},
        {"/dev/shm", {"--bind", workspace.shared_memory()}},
        {"/proc", {"--proc"}},
    };
    for (const auto& [path, access] : policy.grants()) {
        if (access != Access::device && !path::is_within(path, "/proc")) {
            mounts[path] = {bind_option(path, access), path};
        }
    }
    // bubblewrap's own file systems, where writes would escape the output limit.
    Strings sealed{"/dev", "/proc", "/"};
    extend(sealed, merge_sibling_mounts(mounts));
    for (const auto& [link, target] : policy.links()) {
        if (!is_bound(link, mounts) && !path::is_within(link, "/proc") && !mounts.contains(link)) {
            mounts[link] = {"--symlink", target};
        }
    }
    copy_small_settings(mounts, files, first_number);
    if (!policy.access_to("/tmp")) {
        extend(sealed, add_private_tmp(mounts, workspace));
    }

    // No --new-session: the reaper's child already leads a session, which has no terminal.
    Strings options{"--unshare-user",
                    "--unshare-pid",
                    "--unshare-ipc",
                    "--unshare-uts",
                    "--die-with-parent",
                    "--cap-drop",
                    "ALL"};
    if (!policy.has_network()) {
        options.emplace_back("--unshare-net");
    }
    for (const auto& [place, option] : mounts) {
        extend(options, option);
        options.push_back(place);
    }
    for (const std::string& place : sealed) {
        if (!policy.permits(place, Access::write)) {
            extend(options, {"--remount-ro", place});
        }
    }
    return options;
}

}  // namespace pyext::sandbox
