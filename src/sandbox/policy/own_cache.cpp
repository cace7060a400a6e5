#include "sandbox/policy/own_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/frontend_folders.hpp"
#include "os/parallel.hpp"
#include "os/path.hpp"
#include "os/sha256.hpp"
#include "store/untrusted_tree.hpp"

namespace pyext::sandbox {
namespace {

/// Nothing if it cannot all be read.
std::optional<std::string> digest_of_tree(const std::string& folder) try {
    constexpr std::size_t files_per_thread = 64;
    std::vector<std::pair<std::string, mode_t>> entries;
    const bool is_whole =
        store::walk_tree(folder, [&](const std::string& name, const struct stat& found) {
            entries.emplace_back(name, found.st_mode & (S_IFMT | S_IXUSR));
            return true;
        });
    std::ranges::sort(entries);
    Strings lines(entries.size());
    os::parallel_for(entries.size(), files_per_thread, [&](std::size_t index) {
        const auto& [name, mode] = entries[index];
        const std::string file = path::join(folder, name);
        const os::Digest content =
            S_ISREG(mode) ? os::sha256_of_file(file) : os::sha256(os::read_link(file).value_or(""));
        lines[index] = fmt::format("{} {} {}", mode, os::to_hex(content), name);
    });
    return is_whole ? std::optional(os::to_hex(os::sha256(text::join(lines, std::string(1, '\0')))))
                    : std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

}  // namespace

std::string project_identity(const std::string& real_path) {
    if (os::is_file(real_path)) {
        return os::to_hex(os::sha256_of_file(real_path));
    }
    if (const auto digest =
            os::frontend_folder_of(real_path) ? digest_of_tree(real_path) : std::nullopt) {
        return *digest;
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
