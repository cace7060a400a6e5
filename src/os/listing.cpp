#include <dirent.h>
#include <fcntl.h>

#include <climits>
#include <memory>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

// readdir(3) gives each entry's type with its name, which saves asking the kernel for every entry.
namespace pyext::os {
namespace {

/// Such a folder is there and may be read, so to pass over it would leave files out of an archive.
void throw_if_unlisted(const std::string& folder) {
    const bool is_too_deep = errno == ENAMETOOLONG && folder.size() >= PATH_MAX;
    if (is_too_deep || errno == EIO || errno == EMFILE || errno == ENFILE || errno == ENOMEM) {
        throw Error::system("cannot list", folder);
    }
}

template <typename Item, typename Convert>
std::vector<Item> list_as(const std::string& path, FileStatus* listed, Convert convert) {
    const std::string folder = path.empty() ? "." : path;
    Descriptor opened = Descriptor::open_to_scan(folder, O_DIRECTORY);
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(
        opened.is_open() ? ::fdopendir(opened.get()) : nullptr, &::closedir);
    if (stream) {
        if (listed != nullptr) {
            *listed = status(opened);
        }
        static_cast<void>(opened.release());
    }
    std::vector<Item> items;
    while (stream) {
        errno = 0;
        // NOLINTNEXTLINE(concurrency-mt-unsafe): the stream is this thread's alone.
        const dirent* const entry = ::readdir(stream.get());
        if (entry == nullptr) {
            break;
        }
        if (const std::string_view name = entry->d_name; name != "." && name != "..") {
            items.push_back(convert(*entry));
        }
    }
    throw_if_unlisted(folder);
    return items;
}

}  // namespace

std::vector<DirectoryEntry> list_directory(const std::string& path, FileStatus* listed) {
    return list_as<DirectoryEntry>(path, listed, [&](const dirent& entry) -> DirectoryEntry {
        if (entry.d_type == DT_REG || entry.d_type == DT_DIR) {
            return {entry.d_name, entry.d_type == DT_REG ? FileType::regular : FileType::directory};
        }
        const std::string file = path::join(path, entry.d_name);
        return {entry.d_name, status(file).type,
                entry.d_type == DT_UNKNOWN ? is_symlink(file) : entry.d_type == DT_LNK};
    });
}

std::vector<std::string> list_names(const std::string& path) {
    return list_as<std::string>(path, nullptr, [](const dirent& entry) { return entry.d_name; });
}

}  // namespace pyext::os
