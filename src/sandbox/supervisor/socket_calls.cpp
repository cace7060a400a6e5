// Sockets. A build may connect to a Unix socket in its private folders, and to the Internet if that
// is allowed. Neither a read-only mount nor most kernels' Landlock stops a connection to any other.

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/netlink.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>
#include <thread>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process_table.hpp"
#include "sandbox/supervisor/handlers.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::sandbox {
namespace {

/// The supervisor's own copy of an address.
struct Address {
    union {
        sockaddr_storage storage{};
        sockaddr generic;
        sockaddr_in version4;
        sockaddr_in6 version6;
        sockaddr_un local;
    };
    socklen_t size = 0;

    [[nodiscard]] int family() const { return storage.ss_family; }
    [[nodiscard]] bool is_internet() const { return family() == AF_INET || family() == AF_INET6; }
};

Address read_address(const Call& call, int argument) {
    Address address;
    address.size = static_cast<socklen_t>(call.argument(argument + 1));
    if (address.size > sizeof address.storage) {
        throw Error::system("cannot read", "an address", EINVAL);
    }
    call.read_memory(call.argument(argument), &address.storage, address.size);
    return address;
}

/// In the form of `Event::target`.
std::string describe_address(const Call& call, const Address& address) {
    std::array<char, INET6_ADDRSTRLEN> host{};
    if (address.family() == AF_INET) {
        ::inet_ntop(AF_INET, &address.version4.sin_addr, host.data(), host.size());
        return fmt::format("{}:{}", host.data(), ntohs(address.version4.sin_port));
    }
    if (address.family() == AF_INET6) {
        ::inet_ntop(AF_INET6, &address.version6.sin6_addr, host.data(), host.size());
        return fmt::format("[{}]:{}", host.data(), ntohs(address.version6.sin6_port));
    }
    const std::string_view whole(std::data(address.local.sun_path), sizeof address.local.sun_path);
    const bool is_abstract = whole.front() == '\0';
    const std::string_view name = whole.substr(is_abstract ? 1 : 0);
    const std::string spelled(name.substr(0, name.find('\0')));
    return is_abstract ? "@" + spelled : path::join(call.read_path({}), spelled);
}

/// The socket file, if it is the build's own.
os::Descriptor find_own_socket(const Supervision& supervision, const Call& call,
                               const std::string& path) {
    os::Descriptor file = call.find_file(path, true);
    if (!supervision.is_private(os::read_link(path_through(file)).value_or(""))) {
        throw Error::system("cannot connect to", path, EACCES);
    }
    return file;
}

/// Docker forbids taking a copy of another process's descriptor. There the caller's socket is
/// replaced by a new one of the same kind, which loses any options that it had set.
os::Descriptor replace_socket(const Call& call, const Address& address) {
    const int number = call.int_argument(0);
    std::array<char, 32> protocol{};
    if (::getxattr(call.proc_path(fmt::format("fd/{}", number)).c_str(), "system.sockprotoname",
                   protocol.data(), protocol.size() - 1) < 0) {
        throw Error::system("cannot connect", "a socket", ENOTSOCK);
    }
    const std::string_view kind = protocol.data();
    const std::string details = os::read_file(call.proc_path(fmt::format("fdinfo/{}", number)));
    const std::string octal(text::partition(details, "flags:").after);
    const auto flags = static_cast<int>(std::strtol(octal.c_str(), nullptr, 8));
    const int internet_family = kind.ends_with("v6") ? AF_INET6 : AF_INET;
    os::Descriptor socket(::socket(
        address.family() == AF_UNIX ? AF_UNIX : internet_family,
        (kind.starts_with("UDP") ? SOCK_DGRAM : SOCK_STREAM) | SOCK_CLOEXEC | (flags & O_NONBLOCK),
        0));
    call.replace_descriptor(number, socket, (flags & O_CLOEXEC) != 0);
    return socket;
}

os::Descriptor borrow_socket(const Call& call, const Address& address) {
    const pid_t pid = os::process_status(call.task()).value_or(os::ProcessStatus()).pid;
    const os::Descriptor process(static_cast<int>(::syscall(__NR_pidfd_open, pid, 0)));
    os::Descriptor socket(
        static_cast<int>(::syscall(__NR_pidfd_getfd, process.get(), call.int_argument(0), 0)));
    call.require_waiting();
    return socket.is_open() ? std::move(socket) : replace_socket(call, address);
}

/// On a thread, because the other end may be a process that is itself waiting for the supervisor.
/// `socket_file` is kept open for an address that leads through it.
void connect_for(const Call& call, const Address& address, os::Descriptor socket_file) {
    constexpr int most_pending = 256;
    static std::atomic<int> pending = 0;
    os::Descriptor socket = borrow_socket(call, address);
    if (pending >= most_pending) {
        throw Error::system("cannot connect", "a socket", EAGAIN);
    }
    ++pending;
    std::thread([call, address, socket = std::move(socket), file = std::move(socket_file)] {
        call.finish(::connect(socket.get(), &address.generic, address.size) == 0 ? 0 : errno);
        --pending;
    }).detach();
}

}  // namespace

void handle_make_socket(const Supervision& supervision, const Call& call) {
    const int family = call.int_argument(0);
    const int options = call.int_argument(1) & (SOCK_NONBLOCK | SOCK_CLOEXEC);
    const int type = call.int_argument(1) & ~options;
    const bool is_internet = family == AF_INET || family == AF_INET6;
    // A Unix datagram socket could name any address with each message.
    if (family == AF_UNIX ? type == SOCK_STREAM || type == SOCK_SEQPACKET
                          : supervision.policy.has_network() &&
                                (is_internet ||
                                 (family == AF_NETLINK && call.int_argument(2) == NETLINK_ROUTE))) {
        call.proceed();
    } else if (is_internet && call.number() == SYS_socket) {
        // A dummy that can reach nothing, so that the build goes on to name its destination.
        call.finish_with(os::Descriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | options, 0)),
                         (options & SOCK_CLOEXEC) != 0);
    } else {
        call.finish(EACCES);
    }
}

void handle_connect(const Supervision& supervision, const Call& call) {
    const Address address = read_address(call, 1);
    if (address.family() != AF_UNIX) {
        const bool allowed = supervision.policy.has_network();
        if (address.is_internet()) {
            supervision.attempts.note(call, EventKind::connect, describe_address(call, address),
                                      allowed);
        }
        if (allowed) {
            connect_for(call, address, {});
        } else {
            call.finish(ENETUNREACH);
        }
        return;
    }
    const std::string target = describe_address(call, address);
    os::Descriptor file;
    try {
        if (!path::is_absolute(target)) {
            throw Error::system("cannot connect to", target, EACCES);
        }
        file = find_own_socket(supervision, call, target);
    } catch (const Error& error) {
        const bool is_own_place = supervision.policy.permits(target, Access::own);
        supervision.attempts.note(call, EventKind::connect, target,
                                  is_own_place && error.system_code() != EACCES);
        throw;
    }
    supervision.attempts.note(call, EventKind::connect, target, true);
    Address through;
    through.local.sun_family = AF_UNIX;
    through.size = sizeof through.local;
    path_through(file).copy(std::data(through.local.sun_path), sizeof through.local.sun_path - 1);
    connect_for(call, through, std::move(file));
}

/// For `bind` and `sendto`. Whatever the address turns into, the kind of socket limits its reach.
void handle_address(const Supervision& supervision, const Call& call, const WatchedCall& row) {
    const Address address = read_address(call, row.detail);
    const EventKind action =
        row.treatment == Treatment::bind ? EventKind::listen : EventKind::connect;
    if (address.is_internet() || address.family() == AF_UNIX) {
        std::string target = describe_address(call, address);
        if (path::is_absolute(target)) {
            supervision.attempts.note_path(call, EventKind::write, std::move(target));
        } else {
            const bool allowed = address.is_internet() && supervision.policy.has_network();
            supervision.attempts.note(call, action, std::move(target), allowed);
            if (!allowed) {
                call.finish(address.is_internet() ? ENETUNREACH : EACCES);
                return;
            }
        }
    }
    call.proceed();
}

}  // namespace pyext::sandbox
