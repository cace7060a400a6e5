#include "sandbox/supervisor/call.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/openat2.h>
#include <sys/ioctl.h>
#include <sys/uio.h>

#include <climits>
#include <span>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::sandbox {
namespace {

constexpr std::size_t smallest_page = 4096;

[[noreturn]] void fail_call(int code) { throw Error::system("cannot carry out", "a call", code); }

os::Descriptor opened_or_failed(os::Descriptor file) {
    if (!file.is_open()) {
        fail_call(errno);
    }
    return file;
}

}  // namespace

std::optional<std::string> own_proc_entry(std::string_view path) {
    for (const std::string_view start : {"/proc/self/", "/proc/thread-self/"}) {
        if (path.starts_with(start)) {
            return std::string(path.substr(start.size()));
        }
    }
    if (path::is_within(path, "/dev/fd")) {
        return std::string(path.substr(std::string_view("/dev/").size()));
    }
    return path == "/proc/mounts" ? std::optional<std::string>("mounts") : std::nullopt;
}

std::optional<Call> Call::receive(const Listener& listener) {
    Call call(listener);
    if (::ioctl(listener->get(), SECCOMP_IOCTL_NOTIF_RECV, &call.request_) != 0) {
        return std::nullopt;
    }
    return call;
}

std::uint64_t Call::argument(int index) const {
    return std::span(request_.data.args)[static_cast<std::size_t>(index)];
}

void Call::read_memory(std::uint64_t address, void* into, std::size_t size) const {
    const iovec here{.iov_base = into, .iov_len = size};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an address in another process
    const iovec there{.iov_base = reinterpret_cast<void*>(address), .iov_len = size};
    const ssize_t count = ::process_vm_readv(task(), &here, 1, &there, 1, 0);
    if (count != static_cast<ssize_t>(size)) {
        fail_call(count < 0 ? errno : EFAULT);
    }
}

/// A piece at a time, since the next page may not be mapped.
std::string Call::read_string(std::uint64_t address, std::size_t longest) const {
    constexpr std::size_t first_piece = 256;
    std::string text;
    while (text.size() < longest) {
        const std::size_t filled = text.size();
        const std::size_t left_in_page = smallest_page - ((address + filled) % smallest_page);
        text.resize(filled + std::min(left_in_page, filled + first_piece));
        read_memory(address + filled, &text[filled], text.size() - filled);
        if (const std::size_t end = text.find('\0', filled); end != std::string::npos) {
            text.resize(end);
            break;
        }
    }
    return text;
}

Strings Call::read_strings(std::uint64_t address) const {
    constexpr std::size_t most_bytes = std::size_t{1} << 20U;
    Strings strings;
    for (std::size_t total = 0; address != 0 && total < most_bytes; address += sizeof address) {
        std::uint64_t string = 0;
        read_memory(address, &string, sizeof string);
        if (string == 0) {
            break;
        }
        strings.push_back(read_string(string, most_bytes - total));
        total += strings.back().size() + sizeof string;
    }
    return strings;
}

std::string Call::spelled_path(const FileArguments& where) const {
    if (where.path == no_argument || argument(where.path) == 0) {
        return {};
    }
    return read_string(argument(where.path), PATH_MAX);
}

std::string Call::starting_point(const FileArguments& where) const {
    const int number = where.descriptor == no_argument ? AT_FDCWD : int_argument(where.descriptor);
    return proc_path(number == AT_FDCWD ? "cwd" : fmt::format("fd/{}", number));
}

std::string Call::read_path(const FileArguments& where) const {
    std::string spelled = spelled_path(where);
    if (path::is_absolute(spelled)) {
        return spelled;
    }
    const auto start = os::read_link(starting_point(where));
    if (!start) {
        fail_call(errno == ENOENT ? EBADF : errno);
    }
    return spelled.empty() ? *start : path::join(*start, spelled);
}

os::Descriptor Call::find_file(const FileArguments& where, bool follow_link) const {
    const int flags = where.flags == no_argument ? 0 : int_argument(where.flags);
    if (!spelled_path(where).empty()) {
        return find_file(read_path(where), follow_link && (flags & AT_SYMLINK_NOFOLLOW) == 0);
    }
    if (where.path != no_argument && argument(where.path) != 0 && (flags & AT_EMPTY_PATH) == 0) {
        fail_call(ENOENT);
    }
    os::Descriptor file(::open(starting_point(where).c_str(), O_PATH | O_CLOEXEC));
    if (!file.is_open()) {
        fail_call(EBADF);
    }
    require_waiting();
    return file;
}

os::Descriptor Call::find_file(const std::string& absolute_path, bool follow_link) const {
    // /proc/self would be the supervisor. glibc uses this one form to act on a descriptor.
    const std::string entry = own_proc_entry(absolute_path).value_or("");
    const bool is_descriptor = entry.starts_with("fd/") && text::to_integer(entry.substr(3));
    os::Descriptor file = opened_or_failed(os::Descriptor(
        ::open(proc_path(is_descriptor ? entry : "root").c_str(), O_PATH | O_CLOEXEC)));
    if (!is_descriptor) {
        file = opened_or_failed(open_resolving(file.get(), absolute_path,
                                               follow_link ? O_PATH : O_PATH | O_NOFOLLOW,
                                               RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS));
    }
    require_waiting();
    return file;
}

std::string Call::proc_path(std::string_view name) const {
    return fmt::format("/proc/{}/{}", task(), name);
}

void Call::require_waiting() const {
    if (::ioctl(listener_->get(), SECCOMP_IOCTL_NOTIF_ID_VALID, &request_.id) != 0) {
        fail_call(ESRCH);
    }
}

/// This fails only if the caller has gone.
void Call::respond(seccomp_notif_resp response) const {
    response.id = request_.id;
    TEMP_FAILURE_RETRY(::ioctl(listener_->get(), SECCOMP_IOCTL_NOTIF_SEND, &response));
}

void Call::proceed() const { respond({.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE}); }

void Call::finish(int error) const { respond({.error = -error}); }

int Call::add_descriptor(const os::Descriptor& file, std::optional<int> number,
                         bool close_on_exec) const {
    if (!file.is_open()) {
        fail_call(errno);
    }
    const seccomp_notif_addfd addition{
        .id = request_.id,
        .flags = number ? static_cast<unsigned>(SECCOMP_ADDFD_FLAG_SETFD) : 0U,
        .srcfd = static_cast<unsigned>(file.get()),
        .newfd = static_cast<unsigned>(number.value_or(0)),
        .newfd_flags = close_on_exec ? O_CLOEXEC : 0U,
    };
    const int added = ::ioctl(listener_->get(), SECCOMP_IOCTL_NOTIF_ADDFD, &addition);
    if (added < 0) {
        fail_call(errno);
    }
    return added;
}

void Call::finish_with(const os::Descriptor& file, bool close_on_exec) const {
    respond({.val = add_descriptor(file, std::nullopt, close_on_exec)});
}

void Call::replace_descriptor(int number, const os::Descriptor& file, bool close_on_exec) const {
    static_cast<void>(add_descriptor(file, number, close_on_exec));
}

}  // namespace pyext::sandbox
