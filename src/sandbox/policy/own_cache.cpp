#include "sandbox/policy/own_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/sha256.hpp"

namespace pyext::sandbox {

std::string project_identity(const std::string& real_path) {
    if (os::is_file(real_path)) {
        return os::to_hex(os::sha256_of_file(real_path));
    }
    struct statx found{};
    if (::statx(AT_FDCWD, real_path.c_str(), 0, STATX_INO | STATX_BTIME, &found) != 0) {
        throw Error::system("cannot read", real_path);
    }
    return os::to_hex(
        os::sha256(fmt::format("folder {} {}.{} {}", found.stx_ino, found.stx_btime.tv_sec,
                               found.stx_btime.tv_nsec, real_path)));
}

std::unique_ptr<store::HeldFolder> own_cache(const store::CacheFolder& trusted_cache,
                                             const std::string& identity) try {
    auto folder =
        std::make_unique<store::HeldFolder>(trusted_cache, store::Bucket::sandboxes, identity);
    folder->share([](const std::string&) { return "own cache"; });
    // The last build may have taken the permissions away.
    return ::chmod(folder->path().c_str(), S_IRWXU) == 0 ? std::move(folder) : nullptr;
} catch (const Error&) {
    return nullptr;
}

}  // namespace pyext::sandbox
