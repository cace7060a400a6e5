#include "os/file_system.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>

#include "os/path.hpp"

namespace pyext::os {

bool forbids_programs(const std::string& folder) {
    struct statvfs found{};
    return ::statvfs(folder.c_str(), &found) == 0 && (found.f_flag & ST_NOEXEC) != 0;
}

std::optional<std::string> folder_identity(const std::string& folder) {
    struct statx found{};
    if (::statx(AT_FDCWD, folder.c_str(), 0, STATX_TYPE | STATX_INO | STATX_BTIME, &found) != 0 ||
        !S_ISDIR(found.stx_mode)) {
        return std::nullopt;
    }
    if ((found.stx_mask & STATX_BTIME) == 0 || found.stx_btime.tv_sec == 0) {
        return fmt::format("{} {}", found.stx_ino, path::real(folder));
    }
    return fmt::format("{} {}.{}", found.stx_ino, found.stx_btime.tv_sec, found.stx_btime.tv_nsec);
}

std::optional<std::int64_t> birth_time_ns(const std::string& path) {
    struct statx found{};
    if (::statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_BTIME, &found) != 0 ||
        (found.stx_mask & STATX_BTIME) == 0) {
        return std::nullopt;
    }
    return (found.stx_btime.tv_sec * 1'000'000'000) + found.stx_btime.tv_nsec;
}

std::string read_attribute(const std::string& path, const char* name) {
    std::string value(256, '\0');
    const ssize_t size = ::getxattr(path.c_str(), name, value.data(), value.size());
    value.resize(size < 0 ? 0 : static_cast<std::size_t>(size));
    return value;
}

void write_attribute(const std::string& path, const char* name, const std::string& value) {
    ::setxattr(path.c_str(), name, value.data(), value.size(), 0);
}

}  // namespace pyext::os
