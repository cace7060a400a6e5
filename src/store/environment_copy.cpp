#include "store/environment_copy.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/parallel.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"
#include "store/untrusted_tree.hpp"

namespace pyext::store {
namespace {

struct EnvironmentCopy {
    const std::string& from;
    const std::string& to;

    void copy_file(const std::string& name, const struct stat& status) const {
        const auto source = os::Descriptor::open(path::join(from, name), O_RDONLY | O_NOFOLLOW);
        const auto copy = os::Descriptor::open(path::join(to, name), O_WRONLY | O_CREAT | O_EXCL,
                                               status.st_mode & ACCESSPERMS);
        if (name.starts_with("bin/") || name == "pyvenv.cfg" || name.ends_with(".pth")) {
            copy.write_all(text::replace(source.read_all(), from, to));
        } else {
            os::copy_contents(source, copy);
        }
        // Byte code is valid only for its source's time.
        const std::array times = {status.st_atim, status.st_mtim};
        ::futimens(copy.get(), times.data());
    }

    void copy_link(const std::string& name) const {
        const std::string target = os::read_link(path::join(from, name)).value_or("");
        const std::string link = path::join(to, name);
        if (::symlink(text::replace(target, from, to).c_str(), link.c_str()) != 0) {
            throw Error::system("cannot write", link);
        }
    }
};

bool is_cached_byte_code(const std::string& name, const struct stat& status) {
    return S_ISDIR(status.st_mode)
               ? name.ends_with("/__pycache__")
               : name.ends_with(".pyc") && path::dirname(name).ends_with("/__pycache__");
}

}  // namespace

void copy_environment(const std::string& from, const std::string& to) {
    constexpr std::size_t files_per_thread = 64;
    const EnvironmentCopy copy{from, to};
    std::vector<std::pair<std::string, struct stat>> files;
    walk_tree(from, [&](const std::string& name, const struct stat& status) {
        if (S_ISDIR(status.st_mode)) {
            os::make_directories(path::join(to, name));
        } else if (S_ISLNK(status.st_mode)) {
            copy.copy_link(name);
        } else if (S_ISREG(status.st_mode)) {
            files.emplace_back(name, status);
        }
        return true;
    });
    os::parallel_for(files.size(), files_per_thread, [&](std::size_t index) {
        copy.copy_file(files[index].first, files[index].second);
    });
}

std::string environment_state(const std::string& folder) {
    Strings lines = {std::to_string(os::status(folder).mode)};
    walk_tree(folder, [&](const std::string& name, const struct stat& status) {
        if (is_cached_byte_code(name, status)) {
            return true;
        }
        // A folder's times change with the byte code in it. Not even root can set a file's ctime.
        lines.push_back(S_ISDIR(status.st_mode)
                            ? fmt::format("{} {}", name, status.st_mode)
                            : fmt::format("{} {} {} {} {} {}.{}", name, status.st_mode,
                                          status.st_ino, status.st_size, status.st_mtim.tv_nsec,
                                          status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
        return true;
    });
    std::ranges::sort(lines);
    return digest_of_fields(lines);
}

}  // namespace pyext::store
