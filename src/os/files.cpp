#include "os/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/filesystem/operations.hpp>

#include "os/error.hpp"
#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::os {
namespace {

namespace fs = boost::filesystem;

std::int64_t nanoseconds(const timespec& time) {
    return (std::int64_t{time.tv_sec} * 1'000'000'000) + time.tv_nsec;
}

FileStatus from_stat(const struct stat& raw) {
    FileType type = FileType::other;
    if (S_ISREG(raw.st_mode)) {
        type = FileType::regular;
    } else if (S_ISDIR(raw.st_mode)) {
        type = FileType::directory;
    }
    return {.type = type,
            .mode = raw.st_mode & 07777U,
            .size = static_cast<std::uint64_t>(raw.st_size),
            .device = raw.st_dev,
            .inode = raw.st_ino,
            .modified_ns = nanoseconds(raw.st_mtim),
            .changed_ns = nanoseconds(raw.st_ctim)};
}

}  // namespace

std::int64_t file_clock_ns() noexcept {
    timespec now{};
    ::clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return nanoseconds(now);
}

// Boost has no inode, change time or nanoseconds, and would ask the kernel once for each fact.
FileStatus status(const std::string& path) {
    struct stat raw{};
    return ::stat(path.c_str(), &raw) == 0 ? from_stat(raw) : FileStatus{};
}

FileStatus status(const Descriptor& file) {
    struct stat raw{};
    return ::fstat(file.get(), &raw) == 0 ? from_stat(raw) : FileStatus{};
}

bool exists(const std::string& path) { return status(path).type != FileType::missing; }

bool is_file(const std::string& path) { return status(path).type == FileType::regular; }

bool is_directory(const std::string& path) { return status(path).type == FileType::directory; }

bool is_symlink(const std::string& path) {
    boost::system::error_code ignored;
    return fs::is_symlink(path, ignored);
}

std::optional<std::string> read_link(const std::string& path) {
    boost::system::error_code problem;
    const fs::path target = fs::read_symlink(path, problem);
    errno = problem.value();
    return problem ? std::nullopt : std::optional(target.string());
}

bool is_executable_file(const std::string& path) {
    return is_file(path) && ::access(path.c_str(), X_OK) == 0;
}

std::string read_file(const std::string& path) {
    return Descriptor::open(path, O_RDONLY).read_all();
}

std::optional<std::string> read_file_if_present(const std::string& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
    if (!file.is_open() || status(file).type == FileType::directory) {
        return std::nullopt;
    }
    return file.read_all();
}

std::string read_regular_file(const std::string& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), path);
    try {
        return status(file).type == FileType::regular ? file.read_all() : std::string();
    } catch (const Error&) {
        return {};
    }
}

std::string read_start(const std::string& path, std::size_t size) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC), path);
    std::string start(status(file).type == FileType::regular ? size : 0, '\0');
    start.resize(static_cast<std::size_t>(
        std::max<ssize_t>(::pread(file.get(), start.data(), start.size(), 0), 0)));
    return start;
}

std::string read_text(const std::string& path) {
    // Without O_NONBLOCK, opening a FIFO would wait for ever.
    const Descriptor file = Descriptor::open(path, O_RDONLY | O_NONBLOCK);
    const FileStatus found = status(file);
    if (found.type == FileType::other && path != "/dev/null") {
        throw Error(ErrorKind::file, "is not a regular file").at(path);
    }
    if (found.size > max_text_file_size) {
        throw Error(ErrorKind::file,
                    fmt::format("is larger than the limit of {} MiB for text files",
                                max_text_file_size >> 20U))
            .at(path);
    }
    return text::tidy_text(file.read_all());
}

void write_file(const std::string& path, std::string_view bytes, unsigned mode) {
    Descriptor::open(path, O_WRONLY | O_CREAT | O_TRUNC, mode).write_all(bytes);
}

void make_directories(const std::string& path) {
    boost::system::error_code problem;
    fs::create_directories(path, problem);
    // Boost refuses ".", although it is there.
    if (problem && !path.empty() && !is_directory(path)) {
        // The message names the first folder that fails.
        if (path::dirname(path) != path && !exists(path::dirname(path))) {
            make_directories(path::dirname(path));
        }
        const Error error = Error::system("cannot create the folder", path, problem.value());
        throw is_symlink(path) ? error.with_hint("it is a link that leads to no folder") : error;
    }
}

void rename(const std::string& from, const std::string& to) {
    boost::system::error_code problem;
    fs::rename(from, to, problem);
    if (problem) {
        throw Error::system("cannot write", to, problem.value());
    }
}

void copy_contents(const Descriptor& from, const Descriptor& to) {
    constexpr std::size_t largest_step = std::size_t{1} << 30U;
    ssize_t count = 0;
    do {
        count = ::copy_file_range(from.get(), nullptr, to.get(), nullptr, largest_step, 0);
    } while (count > 0);
    if (count == 0) {
        return;
    }
    // The kernel refuses some pairs of file systems. A real fault recurs below, with its path.
    std::string buffer(std::size_t{1} << 16U, '\0');
    while (const std::size_t filled = from.read_some(buffer)) {
        to.write_all(std::string_view(buffer).substr(0, filled));
    }
}

}  // namespace pyext::os
