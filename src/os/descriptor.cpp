#include "os/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/files.hpp"

namespace pyext::os {

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
    if (this != &other) {
        reset();
        number_ = other.release();
        name_ = std::move(other.name_);
    }
    return *this;
}

Descriptor Descriptor::open(const std::string& path, int flags, unsigned mode) {
    const int number = ::open(path.c_str(), flags | O_CLOEXEC, mode);
    if (number < 0) {
        throw Error::system((flags & O_ACCMODE) == O_RDONLY ? "cannot read" : "cannot write", path);
    }
    return Descriptor(number, path);
}

Descriptor Descriptor::open_to_scan(const std::string& path, int flags) {
    flags |= O_RDONLY | O_CLOEXEC;
    const int number = ::open(path.c_str(), flags | O_NOATIME);
    // Only a file's owner may ask for that.
    return Descriptor(number < 0 && errno == EPERM ? ::open(path.c_str(), flags) : number, path);
}

void Descriptor::reset() noexcept {
    if (is_open()) {
        ::close(release());
    }
}

std::size_t Descriptor::read_some(std::span<char> buffer) const {
    const ssize_t count = TEMP_FAILURE_RETRY(::read(number_, buffer.data(), buffer.size()));
    if (count < 0) {
        throw Error::system("cannot read", name_);
    }
    return static_cast<std::size_t>(count);
}

std::string Descriptor::read_all() const {
    constexpr std::size_t smallest_buffer = 4096;
    struct stat status{};
    const auto expected = ::fstat(number_, &status) == 0 ? status.st_size : 0;
    // One spare byte lets the read that finds the end happen without growing the buffer.
    std::string bytes(std::max(static_cast<std::size_t>(expected) + 1, smallest_buffer), '\0');
    std::size_t filled = 0;
    while (const std::size_t count = read_some(std::span(bytes).subspan(filled))) {
        filled += count;
        if (filled == bytes.size()) {
            bytes.resize(filled * 2);
        }
    }
    bytes.resize(filled);
    return bytes;
}

void Descriptor::write_all(std::string_view bytes) const {
    if (!write_fully(number_, bytes)) {
        throw Error::system("cannot write", name_);
    }
}

Pipe make_pipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw Error::system("cannot create", "a pipe");
    }
    return {.reader = Descriptor(ends[0], "a pipe"), .writer = Descriptor(ends[1], "a pipe")};
}

std::string descriptor_path(int descriptor) {
    const std::string process = read_link("/proc/self").value_or("self");
    return "/proc/" + process + "/fd/" + std::to_string(descriptor);
}

std::vector<int> open_descriptors() {
    std::vector<int> numbers;
    for (const std::string& name : list_names("/proc/self/fd")) {
        numbers.push_back(std::stoi(name));
    }
    return numbers;
}

bool write_fully(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(count));
        } else if (errno == EAGAIN) {
            pollfd wanted{.fd = descriptor, .events = POLLOUT, .revents = 0};
            ::poll(&wanted, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

}  // namespace pyext::os
