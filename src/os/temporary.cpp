#include "os/temporary.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>

#include "os/environment.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"

namespace pyext::os {
namespace {

std::string system_temporary_directory() {
    const std::string named = get_variable("TMPDIR").value_or("");
    return is_directory(named) ? named : "/tmp";
}

/// An unnamed file can only be given a name through /proc.
bool can_name_descriptors() {
    static const bool mounted = is_directory("/proc/self/fd");
    return mounted;
}

}  // namespace

std::string random_name() {
    std::uint64_t value = 0;
    if (::getrandom(&value, sizeof value, 0) != sizeof value) {
        throw Error::system("cannot read", "random bytes");
    }
    return fmt::format("{:016x}", value);
}

TemporaryDirectory::TemporaryDirectory(const std::string& parent)
    : path_(path::absolute(path::join(parent.empty() ? system_temporary_directory() : parent,
                                      "pyext-" + random_name()))),
      owner_(::getpid()) {
    if (::mkdir(path_.c_str(), 0700) != 0) {
        throw Error::system("cannot create the folder", path_);
    }
}

TemporaryDirectory::~TemporaryDirectory() {
    if (owner_ != ::getpid()) {
        return;
    }
    try {
        remove_tree(path_);
    } catch (const std::exception& error) {
        log::debug(error.what());
    }
}

PendingFile::PendingFile(std::string target, unsigned mode) : target_(std::move(target)) {
    const std::string folder = path::join(".", path::dirname(target_));
    temporary_ = path::join(folder, ".pyext-" + random_name() + ".tmp");
    if (can_name_descriptors()) {
        file_ = Descriptor(::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode), target_);
    }
    if (!file_.is_open()) {
        constexpr int flags = O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC;
        const int number = ::open(temporary_.c_str(), flags, mode);
        if (number < 0) {
            throw Error::system("cannot write", target_);
        }
        file_ = Descriptor(number, target_);
        has_name_ = true;
    }
}

PendingFile::~PendingFile() {
    if (has_name_) {
        ::unlink(temporary_.c_str());
    }
}

void PendingFile::commit() {
    if (!has_name_) {
        const std::string self = fmt::format("/proc/self/fd/{}", file_.get());
        if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) !=
            0) {
            throw Error::system("cannot write", target_);
        }
        has_name_ = true;
    }
    // Network file systems report a full disk only when the file is closed.
    if (::close(file_.release()) != 0) {
        throw Error::system("cannot write", target_);
    }
    os::rename(temporary_, target_);
    has_name_ = false;
}

void publish_file(const std::string& path, std::string_view bytes, unsigned mode) {
    PendingFile pending(path, mode);
    pending.file().write_all(bytes);
    pending.commit();
}

}  // namespace pyext::os
