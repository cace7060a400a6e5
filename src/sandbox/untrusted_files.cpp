#include "sandbox/untrusted_files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <ctime>

#include "os/parallel.hpp"
#include "os/temporary.hpp"

namespace pyext::sandbox {
namespace {

std::int64_t in_nanoseconds(const timespec& time) {
    return (time.tv_sec * 1'000'000'000) + time.tv_nsec;
}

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

struct SpaceCount {
    std::int64_t since_ns;
    std::uint64_t enough;
    std::uint64_t total = 0;
    bool is_too_deep = false;

    void add(const os::Descriptor& folder, int depth) {
        // An empty file takes an inode, and those run out too.
        constexpr std::int64_t least_per_entry = 512;
        if (depth > deepest_walk) {
            is_too_deep = true;
            return;
        }
        for (const std::string& name : names_in(folder)) {
            struct stat found{};
            if (total >= enough ||
                ::fstatat(folder.get(), name.c_str(), &found, AT_SYMLINK_NOFOLLOW) != 0) {
                continue;
            }
            if (in_nanoseconds(found.st_ctim) >= since_ns) {
                total += static_cast<std::uint64_t>(
                    std::max<std::int64_t>(found.st_blocks * S_BLKSIZE, least_per_entry));
            }
            if (S_ISDIR(found.st_mode)) {
                add(enter_folder(folder.get(), name, S_IRUSR | S_IXUSR), depth + 1);
            }
        }
    }
};

}  // namespace

std::string path_through(const os::Descriptor& file) {
    return "/proc/self/fd/" + std::to_string(file.get());
}

os::Descriptor open_resolving(int folder, const std::string& path, int flags, std::uint64_t resolve,
                              unsigned mode) {
    constexpr int most_attempts = 64;
    open_how how{
        .flags = static_cast<unsigned>(flags | O_CLOEXEC), .mode = mode, .resolve = resolve};
    long number = -1;
    // A rename anywhere on the machine makes the kernel give up on a path that holds "..".
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
        number = ::syscall(__NR_openat2, folder, path.c_str(), &how, sizeof how);
        if (number >= 0 || errno != EAGAIN) {
            break;
        }
    }
    return os::Descriptor(static_cast<int>(number), path);
}

os::Descriptor open_beneath(const os::Descriptor& folder, const std::string& path, int flags,
                            unsigned mode) {
    return open_resolving(folder.get(), path, flags, RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS, mode);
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

std::optional<std::uint64_t> space_used_since(const std::string& folder, std::int64_t since_ns,
                                              std::uint64_t enough) {
    SpaceCount count{.since_ns = since_ns, .enough = enough};
    count.add(enter_folder(AT_FDCWD, folder, S_IRUSR | S_IXUSR), 0);
    return count.is_too_deep ? std::nullopt : std::optional(count.total);
}

}  // namespace pyext::sandbox
