#include <dirent.h>
#include <fcntl.h>

#include <boost/filesystem/directory.hpp>
#include <climits>
#include <memory>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::os {
namespace {

/// Such a folder is there and may be read, so to pass over it would leave files out of an archive.
void throw_if_unlisted(const std::string& folder, int code) {
    const bool is_too_deep = code == ENAMETOOLONG && folder.size() >= PATH_MAX;
    if (is_too_deep || code == EIO || code == EMFILE || code == ENFILE || code == ENOMEM) {
        throw Error::system("cannot list", folder, code);
    }
}

DirectoryEntry typed_entry(const std::string& folder, const dirent& entry) {
    if (entry.d_type == DT_REG || entry.d_type == DT_DIR) {
        return {entry.d_name, entry.d_type == DT_REG ? FileType::regular : FileType::directory};
    }
    const std::string file = path::join(folder, entry.d_name);
    return {entry.d_name, status(file).type,
            entry.d_type == DT_UNKNOWN ? is_symlink(file) : entry.d_type == DT_LNK};
}

}  // namespace

// readdir(3) gives each entry's type with its name. Boost 1.74 asks the kernel again for every
// entry, which takes 9 times the processor time.
std::vector<DirectoryEntry> list_directory(const std::string& path, FileStatus* listed) {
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
    std::vector<DirectoryEntry> entries;
    while (stream) {
        errno = 0;
        // NOLINTNEXTLINE(concurrency-mt-unsafe): the stream is this thread's alone.
        const dirent* const entry = ::readdir(stream.get());
        if (entry == nullptr) {
            break;
        }
        if (const std::string_view name = entry->d_name; name != "." && name != "..") {
            entries.push_back(typed_entry(path, *entry));
        }
    }
    throw_if_unlisted(folder, errno);
    return entries;
}

std::vector<std::string> list_names(const std::string& path) {
    const std::string folder = path.empty() ? "." : path;
    std::vector<std::string> names;
    boost::system::error_code problem;
    for (boost::filesystem::directory_iterator entry(folder, problem), end;
         !problem && entry != end; entry.increment(problem)) {
        names.push_back(path::basename(entry->path().native()));
    }
    throw_if_unlisted(folder, problem.value());
    return names;
}

}  // namespace pyext::os
