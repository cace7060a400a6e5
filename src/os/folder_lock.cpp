#include "os/folder_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <optional>

#include "os/files.hpp"
#include "os/text.hpp"

namespace pyext::os {
namespace {

/// No process ID reaches this.
constexpr off_t bytes_per_namespace = off_t{1} << 22U;

/// Nothing if the process is gone or hidden.
std::optional<off_t> parent_process(off_t process) {
    // "PID (NAME) STATE PARENT ...", where the name can hold anything.
    const auto line = read_file_if_present(fmt::format("/proc/{}/stat", process)).value_or("");
    const Strings fields = text::split(text::rpartition(line, ")").after);
    return fields.size() < 2 ? std::nullopt : text::to_integer(fields[1]);
}

/// Containers that share a folder have the same process IDs, so the namespace is part of the name.
off_t own_lock_byte() {
    const auto space = static_cast<std::uint32_t>(status("/proc/self/ns/pid").inode);
    const auto process = text::to_integer(read_link("/proc/self").value_or(""));
    return (space * bytes_per_namespace) + process.value_or(::getpid());
}

bool may_be_own_lineage(off_t holder_byte, off_t own_byte) {
    if (holder_byte / bytes_per_namespace != own_byte / bytes_per_namespace) {
        return false;
    }
    const off_t holder = holder_byte % bytes_per_namespace;
    std::optional<off_t> process = own_byte % bytes_per_namespace;
    while (process && *process != holder) {
        process = parent_process(*process);
    }
    return process || !parent_process(holder);
}

struct flock lock_range(short type, off_t start, off_t length) {
    struct flock range{};
    range.l_type = type;
    range.l_start = start;
    range.l_len = length;
    return range;
}

bool set_record_lock(const Descriptor& folder, struct flock range) {
    return ::fcntl(folder.get(), F_OFD_SETLK, &range) == 0;
}

/// A lock of another shape is somebody else's affair.
std::optional<off_t> other_lock_byte(const Descriptor& folder) {
    struct flock range = lock_range(F_WRLCK, 0, 0);
    const bool is_found = ::fcntl(folder.get(), F_OFD_GETLK, &range) == 0 &&
                          range.l_type != F_UNLCK && range.l_len == 1;
    return is_found ? std::optional(range.l_start) : std::nullopt;
}

}  // namespace

FolderLock::FolderLock(const std::string& folder)
    : folder_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), folder),
      owner_(::getpid()) {}

FolderLock::~FolderLock() {
    // Forked children share the lock, so closing is not enough, and they must not unlock it.
    if (owner_ == ::getpid()) {
        set_record_lock(folder_, lock_range(F_UNLCK, 0, 0));
    }
}

bool FolderLock::try_lock() {
    const off_t own = own_lock_byte();
    if (const auto holder = other_lock_byte(folder_)) {
        // A holder that has just ended looks like a hidden one, but no longer has the lock.
        return may_be_own_lineage(*holder, own) && other_lock_byte(folder_) == holder;
    }
    if (!set_record_lock(folder_, lock_range(F_RDLCK, own, 1)) || !other_lock_byte(folder_)) {
        return true;
    }
    set_record_lock(folder_, lock_range(F_UNLCK, 0, 0));
    return false;
}

}  // namespace pyext::os
