#include "store/untrusted_tree.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "os/parallel.hpp"
#include "os/temporary.hpp"

namespace pyext::store {
namespace {

/// Opens a folder for listing, giving its owner back the permissions that this needs.
os::Descriptor enter_folder(int parent, const std::string& name, mode_t needed) {
    const os::Descriptor place(
        ::openat(parent, name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat found{};
    if (!place.is_open() || ::fstat(place.get(), &found) != 0) {
        return {};
    }
    if ((found.st_mode & needed) != needed) {
        ::chmod(path_through(place).c_str(), found.st_mode | needed);
    }
    return os::Descriptor(::openat(place.get(), ".", O_RDONLY | O_CLOEXEC));
}

/// A removed folder's blocks are freed when it is last closed, which can wait milliseconds for the
/// disk. Closing many at once overlaps the waits.
class RemovedFolders {
public:
    void add(os::Descriptor folder) {
        constexpr std::size_t most_held = 128;
        held_.push_back(std::move(folder));
        if (held_.size() == most_held) {
            close_all();
        }
    }

    void close_all() {
        constexpr unsigned closing_threads = 32;
        os::parallel_for(held_.size(), 1, closing_threads,
                         [this](std::size_t index) { held_[index].reset(); });
        held_.clear();
    }

private:
    std::vector<os::Descriptor> held_;
};

/// Folders that lie too deep are moved to `top`. Returns whether any was.
bool remove_entries(const os::Descriptor& folder, const os::Descriptor& top, int depth,
                    RemovedFolders& removed) {
    bool moved = false;
    for (const std::string& name : names_in(folder)) {
        if (::unlinkat(folder.get(), name.c_str(), 0) == 0) {
            continue;
        }
        os::Descriptor inner = enter_folder(folder.get(), name, S_IRWXU);
        if (inner.is_open() && depth < deepest_walk) {
            moved |= remove_entries(inner, top, depth + 1, removed);
            ::unlinkat(folder.get(), name.c_str(), AT_REMOVEDIR);
            removed.add(std::move(inner));
        } else if (inner.is_open()) {
            moved |=
                ::renameat(folder.get(), name.c_str(), top.get(), os::random_name().c_str()) == 0;
        }
    }
    return moved;
}

struct TreeWalk {
    const Visitor& visit;
    bool goes_on = true;
    bool is_too_deep = false;

    void enter(int parent, const std::string& folder_name, const std::string& prefix, int depth) {
        if (depth > deepest_walk) {
            is_too_deep = true;
            return;
        }
        const os::Descriptor folder = enter_folder(parent, folder_name, S_IRUSR | S_IXUSR);
        for (const std::string& name : names_in(folder)) {
            struct stat found{};
            if (goes_on &&
                ::fstatat(folder.get(), name.c_str(), &found, AT_SYMLINK_NOFOLLOW) == 0) {
                goes_on = visit(prefix + name, found);
                if (S_ISDIR(found.st_mode)) {
                    enter(folder.get(), name, prefix + name + "/", depth + 1);
                }
            }
        }
    }
};

}  // namespace

std::string path_through(const os::Descriptor& file) {
    return "/proc/self/fd/" + std::to_string(file.get());
}

Strings names_in(const os::Descriptor& folder) {
    Strings names;
    const int listed = ::openat(folder.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR* const stream = listed < 0 ? nullptr : ::fdopendir(listed);
    if (stream == nullptr) {
        return names;
    }
    while (const dirent* const entry = ::readdir(stream)) {  // NOLINT(*-mt-unsafe): own stream
        const std::string_view name = static_cast<const char*>(entry->d_name);
        if (name != "." && name != "..") {
            names.emplace_back(name);
        }
    }
    ::closedir(stream);
    return names;
}

void empty_tree(const std::string& folder) {
    const os::Descriptor top = enter_folder(AT_FDCWD, folder, S_IRWXU);
    RemovedFolders removed;
    while (remove_entries(top, top, 0, removed)) {
    }
    removed.close_all();
}

void remove_tree(const std::string& folder) {
    empty_tree(folder);
    ::rmdir(folder.c_str());
}

bool walk_tree(const std::string& folder, const Visitor& visit) {
    TreeWalk walk{visit};
    walk.enter(AT_FDCWD, folder, "", 0);
    return !walk.is_too_deep;
}

std::uint64_t disk_space(const struct stat& file) {
    // An empty file takes an inode, and those run out too.
    return static_cast<std::uint64_t>(std::max<std::int64_t>(file.st_blocks, 1)) * S_BLKSIZE;
}

std::optional<std::uint64_t> space_used_since(const std::string& folder, std::int64_t since_ns,
                                              std::uint64_t enough) {
    std::uint64_t total = 0;
    const bool is_whole = walk_tree(folder, [&](const std::string&, const struct stat& file) {
        if ((file.st_ctim.tv_sec * 1'000'000'000) + file.st_ctim.tv_nsec >= since_ns) {
            total += disk_space(file);
        }
        return total < enough;
    });
    return is_whole ? std::optional(total) : std::nullopt;
}

}  // namespace pyext::store
