#include "os/locks.hpp"

#include <fcntl.h>

#include <cerrno>

namespace pyext::os {

std::optional<Descriptor> lock_shared_slot(const std::string& path, unsigned count) {
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), path);
    for (unsigned slot = 0; slot < count; ++slot) {
        struct flock range{};
        range.l_type = F_WRLCK;
        range.l_start = slot;
        range.l_len = 1;
        // Where locks do not work at all, running unbounded is better than never running.
        if (::fcntl(file.get(), F_OFD_SETLK, &range) == 0 || (errno != EAGAIN && errno != EACCES)) {
            return file;
        }
    }
    return std::nullopt;
}

}  // namespace pyext::os
