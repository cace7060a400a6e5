#include "sandbox/workspace.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <functional>

#include "commands/copy/source_copy.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::sandbox {

Workspace::Workspace(std::string_view key) {
    const std::string parent = commands::place_for_copies();
    const std::size_t hash = std::hash<std::string>()(fmt::format("{} {}", ::getuid(), key));
    if (!claim(path::join(parent, fmt::format("pyext-{:016x}", hash))) &&
        !claim(path::join(parent, "pyext-" + os::random_name()))) {
        throw Error::system("cannot create a private folder in", parent);
    }
    for (const std::string& folder :
         {temporary(), home(), outbox(), shared_memory(), system_temporary()}) {
        os::make_directories(folder);
    }
    constexpr std::size_t longest_temporary = 40;
    const std::string link = path::real("/tmp") + "/pyext-" + os::random_name();
    if (temporary().size() > longest_temporary &&
        ::symlink(temporary().c_str(), link.c_str()) == 0) {
        shortcut_ = link;
    }
}

Workspace::~Workspace() { remove(); }

void Workspace::remove() const {
    if (!shortcut_.empty()) {
        ::unlink(shortcut_.c_str());
    }
    remove_tree(root_);
}

/// The name can be guessed, so a folder that is already there must prove to be this user's.
bool Workspace::claim(const std::string& folder) {
    if (::mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
        return false;
    }
    os::Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat found{};
    if (!lock.is_open() || ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0 ||
        ::fstat(lock.get(), &found) != 0 || found.st_nlink == 0 || found.st_uid != ::geteuid() ||
        (found.st_mode & ACCESSPERMS) != S_IRWXU) {
        return false;
    }
    empty_tree(folder);
    if (!names_in(lock).empty()) {
        return false;
    }
    root_ = folder;
    lock_ = std::move(lock);
    return true;
}

std::string Workspace::mirror_of(std::string_view real_path) const {
    return path::normalize(fmt::format("{}/copy/{}", root_, real_path));
}

std::string Workspace::original_of(std::string_view path) const {
    const std::string top = mirror_of("/");
    if (!path::is_within(path, top)) {
        return std::string(path);
    }
    return path == top ? "/" : std::string(path.substr(top.size()));
}

}  // namespace pyext::sandbox
