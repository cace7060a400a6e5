#include "sandbox/bubblewrap.hpp"

#include "os/environment.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::sandbox {
namespace {

const char* bind_option(const std::string& path, Access access) {
    if (access == Access::read) {
        return "--ro-bind";
    }
    return path::is_within(path, "/dev") ? "--dev-bind" : "--bind";
}

/// Gives the build a /tmp of its own. The folders that lead to mounts below it go on separate file
/// systems, which are returned to be made read-only: a write to one would seem to reach the real
/// folder, and renaming one would move a mount to where the supervisor takes files to be private.
Strings add_private_tmp(std::map<std::string, Strings>& mounts, const Workspace& workspace) {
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

Strings bubblewrap_options(const Policy& policy, const Workspace& workspace) {
    // By mount point, so that each comes after those above it.
    std::map<std::string, Strings> mounts{
        {"/dev", {"--dev"}},
        {"/dev/shm", {"--bind", workspace.shared_memory()}},
        {"/proc", {"--proc"}},
    };
    for (const auto& [path, access] : policy.grants()) {
        if (access != Access::device && !path::is_within(path, "/proc")) {
            mounts[path] = {bind_option(path, access), path};
        }
    }
    for (const auto& [link, target] : policy.links()) {
        if (!policy.access_to(link) && !path::is_within(link, "/proc") && !mounts.contains(link)) {
            mounts[link] = {"--symlink", target};
        }
    }
    // bubblewrap's own file systems, where writes would escape the output limit.
    Strings sealed{"/dev", "/proc", "/"};
    if (!policy.access_to("/tmp")) {
        extend(sealed, add_private_tmp(mounts, workspace));
    }

    Strings options{"--unshare-user", "--unshare-pid",        "--unshare-ipc",
                    "--unshare-uts",  "--unshare-cgroup-try", "--die-with-parent",
                    "--new-session",  "--cap-drop",           "ALL"};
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
