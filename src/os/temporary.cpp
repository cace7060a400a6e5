#include "os/temporary.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "os/environment.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::os {
namespace {

/// An unnamed file can only be given a name through /proc.
bool can_name_descriptors() {
    static const bool mounted = is_directory("/proc/self/fd");
    return mounted;
}

constexpr std::string_view temporary_start = "pyext-";
constexpr std::string_view temporary_end = ".tmp";
constexpr std::size_t random_digits = 16;

std::string temporary_name(TemporaryDirectory::Name name) {
    return fmt::format("{}{}{}{}", name == TemporaryDirectory::Name::hidden ? "." : "",
                       temporary_start, random_name(), temporary_end);
}

void remove_if_possible(const std::string& path) {
    try {
        remove_tree(path);
    } catch (const std::exception& error) {
        log::debug(error.what());
    }
}

Descriptor open_to_lock(const std::string& path) {
    return Descriptor(::open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), path);
}

/// Tells `remove_abandoned` that `opened` is in use, for as long as it stays open. False if that
/// came first and took `path` away. A file system without locks refuses both sides.
bool hold(const Descriptor& opened, const std::string& path) {
    TEMP_FAILURE_RETRY(::flock(opened.get(), LOCK_EX));
    return exists(path);
}

/// A build makes a folder for each job inside another, whose lock serves them all.
bool is_in_temporary_folder(const std::string& place) {
    return std::ranges::any_of(text::split(place, "/"), is_temporary_name);
}

}  // namespace

std::string system_temporary_directory() {
    const std::string named = get_variable("TMPDIR").value_or("");
    return is_directory(named) ? named : "/tmp";
}

bool is_temporary_name(std::string_view name) {
    name.remove_prefix(name.starts_with('.') ? 1 : 0);
    return name.starts_with(temporary_start) && name.ends_with(temporary_end) &&
           name.size() == temporary_start.size() + random_digits + temporary_end.size() &&
           name.substr(temporary_start.size(), random_digits)
                   .find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void remove_abandoned(const std::string& folder) {
    if (is_in_temporary_folder(folder)) {
        return;
    }
    for (const std::string& name : list_names(folder)) {
        if (!is_temporary_name(name)) {
            continue;
        }
        const Descriptor opened = open_to_lock(path::join(folder, name));
        struct stat found{};
        if (::fstat(opened.get(), &found) == 0 && found.st_uid == ::geteuid() &&
            ::flock(opened.get(), LOCK_EX | LOCK_NB) == 0) {
            remove_if_possible(path::join(folder, name));
        }
    }
}

std::string random_name() {
    std::uint64_t value = 0;
    if (::getrandom(&value, sizeof value, 0) != sizeof value) {
        throw Error::system("cannot read", "random bytes");
    }
    return fmt::format("{:016x}", value);
}

TemporaryDirectory::TemporaryDirectory(const std::string& parent, Name name) : owner_(::getpid()) {
    const std::string place =
        path::absolute(parent.empty() ? system_temporary_directory() : parent);
    const bool is_nested = is_in_temporary_folder(place);
    // A build makes one for each job, and the place may have thousands of entries. What is
    // abandoned meanwhile is left to the next process.
    static std::atomic<std::size_t> last_swept = 0;
    if (const std::size_t hash = std::hash<std::string>()(place);
        !is_nested && last_swept.exchange(hash) != hash) {
        remove_abandoned(place);
    }
    do {
        path_ = path::join(place, temporary_name(name));
        if (::mkdir(path_.c_str(), 0700) != 0) {
            throw Error::system("cannot create a folder in", place);
        }
        lock_ = is_nested ? Descriptor() : open_to_lock(path_);
    } while (!is_nested && !hold(lock_, path_));
}

TemporaryDirectory::~TemporaryDirectory() {
    if (owner_ == ::getpid()) {
        remove_if_possible(path_);
    }
}

PendingFile::PendingFile(std::string target, unsigned mode) : target_(std::move(target)) {
    const std::string folder = path::join(".", path::dirname(target_));
    temporary_ = path::join(folder, temporary_name(TemporaryDirectory::Name::hidden));
    if (can_name_descriptors()) {
        file_ = Descriptor(::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode), target_);
    }
    has_name_ = !file_.is_open();
    while (has_name_ && !(file_.is_open() && hold(file_, temporary_))) {
        constexpr int flags = O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC;
        const int number = ::open(temporary_.c_str(), flags, mode);
        if (number < 0) {
            throw Error::system("cannot write", target_);
        }
        file_ = Descriptor(number, target_);
    }
}

PendingFile::~PendingFile() {
    if (has_name_) {
        ::unlink(temporary_.c_str());
    }
}

bool PendingFile::link_as(const std::string& name) const {
    const std::string self = fmt::format("/proc/self/fd/{}", file_.get());
    return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void PendingFile::commit() {
    // Network file systems report a full disk only at a close. That of a copy keeps the lock.
    if (::close(::fcntl(file_.get(), F_DUPFD_CLOEXEC, 0)) != 0) {
        throw Error::system("cannot write", target_);
    }
    // A link cannot replace a file, so only then is there a moment with a temporary name.
    if (!has_name_ && !link_as(target_)) {
        ::flock(file_.get(), LOCK_EX);
        if (!link_as(temporary_)) {
            throw Error::system("cannot write", target_);
        }
        has_name_ = true;
    }
    if (has_name_) {
        os::rename(temporary_, target_);
        has_name_ = false;
    }
    file_.reset();
}

void publish_file(const std::string& path, std::string_view bytes, unsigned mode) {
    PendingFile pending(path, mode);
    pending.file().write_all(bytes);
    pending.commit();
}

}  // namespace pyext::os
