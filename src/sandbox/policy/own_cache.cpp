#include "sandbox/policy/own_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <functional>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/sha256.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::sandbox {
namespace {

constexpr int own_cache_version = 1;
constexpr std::size_t most_own_caches = 32;

void remove_oldest_caches(const std::string& parent) {
    std::vector<std::pair<std::int64_t, std::string>> caches;
    for (const os::DirectoryEntry& entry : os::list_directory(parent)) {
        const std::string folder = path::join(parent, entry.name);
        caches.emplace_back(os::status(folder).changed_ns, folder);
    }
    std::ranges::sort(caches, std::greater());
    for (std::size_t index = most_own_caches; index < caches.size(); ++index) {
        remove_tree(caches[index].second);
    }
}

}  // namespace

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

std::optional<std::string> own_cache(const std::string& trusted_cache,
                                     const std::string& identity) {
    const std::string parent = path::join(trusted_cache, "sandbox");
    const std::string folder =
        path::join(parent, fmt::format("v{}-{}", own_cache_version, identity));
    try {
        os::make_directories(trusted_cache);
    } catch (const Error&) {
        return std::nullopt;
    }
    ::mkdir(parent.c_str(), S_IRWXU);
    if (::mkdir(folder.c_str(), S_IRWXU) == 0) {
        remove_oldest_caches(parent);
    }
    // This also marks it as used.
    return ::chmod(folder.c_str(), S_IRWXU) == 0 ? std::optional(path::real(folder)) : std::nullopt;
}

}  // namespace pyext::sandbox
