#include "sandbox/untrusted_files.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

namespace pyext::sandbox {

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

}  // namespace pyext::sandbox
