#include "os/locks.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace pyext::os {

SlotLock::SlotLock(Descriptor file) : file_(std::move(file)), owner_(::getpid()) {}

SlotLock::~SlotLock() {
    if (file_.is_open() && owner_ == ::getpid()) {
        struct flock all{.l_type = F_UNLCK};
        ::fcntl(file_.get(), F_OFD_SETLK, &all);
    }
}

std::optional<SlotLock> lock_shared_slot(const std::string& path, unsigned count) {
    Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
    if (!file.is_open() && errno == ENOENT) {
        file = Descriptor(::open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0600), path);
    }
    for (unsigned slot = 0; slot < count; ++slot) {
        const auto apply = [&](int command, short type) {
            struct flock range{.l_type = type, .l_start = slot, .l_len = 1};
            // Where locks do not work at all, running unbounded is better than never running.
            return ::fcntl(file.get(), command, &range) == 0 ? range.l_type : short{F_UNLCK};
        };
        const auto is_free = [&] { return apply(F_OFD_GETLK, F_WRLCK) == F_UNLCK; };
        // A reader's lock keeps nobody out, so of two that come at once, both may have to let go.
        if (is_free()) {
            apply(F_OFD_SETLK, F_RDLCK);
            if (is_free()) {
                return SlotLock(std::move(file));
            }
            apply(F_OFD_SETLK, F_UNLCK);
        }
    }
    return std::nullopt;
}

}  // namespace pyext::os
