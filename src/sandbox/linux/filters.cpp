#include "sandbox/linux/filters.hpp"

#include <fcntl.h>
#include <linux/filter.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <memory>

#include "os/error.hpp"
#include "os/text.hpp"
#include "sandbox/linux/system_calls.hpp"

namespace pyext::sandbox {
namespace {

constexpr unsigned namespace_flags = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET |
                                     CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;
constexpr unsigned wait_killable_flag = 1U << 5U;
constexpr unsigned clone_file_request = _IOW(0x94, 9, int);
constexpr unsigned get_terminal_request = 0x802c542a;  // TCGETS2, whose struct glibc hides.

/// Others can change a file through a descriptor that is only open for reading, or direct signals.
/// The terminal ones can only reach a terminal that the build made.
constexpr auto harmless_requests = std::to_array<unsigned>(
    {FIOCLEX, FIONCLEX, FIONBIO, FIONREAD, clone_file_request, get_terminal_request, TCGETS, TCSETS,
     TCSETSW, TCSETSF, TIOCGWINSZ, TIOCSWINSZ, TIOCGPGRP, TIOCGPTN, TIOCSPTLCK, TIOCGPTPEER});

/// The kernel ignores the upper half of an `int` argument, so a filter must too.
scmp_arg_cmp int_equals(unsigned argument, unsigned value) {
    return {argument, SCMP_CMP_MASKED_EQ, UINT32_MAX, value};
}

scmp_arg_cmp differs(int argument, scmp_datum_t value) {
    return {static_cast<unsigned>(argument), SCMP_CMP_NE, value, 0};
}

std::optional<scmp_arg_cmp> when_watched(const WatchedCall& call) {
    switch (call.treatment) {
        case Treatment::open:  // O_PATH gives no access to the file.
            return scmp_arg_cmp{static_cast<unsigned>(call.detail), SCMP_CMP_MASKED_EQ, O_PATH, 0};
        case Treatment::send_to:        // Zero is no address.
        case Treatment::reach_process:  // Zero is the caller.
            return differs(call.detail, 0);
        default:
            return std::nullopt;
    }
}

class FilterBuilder {
public:
    explicit FilterBuilder(std::uint32_t otherwise)
        : context_(::seccomp_init(otherwise), ::seccomp_release) {
        check(context_ ? 0 : -ENOSYS);
        // Another architecture's calls have other numbers, so none of the rules would apply.
        check(::seccomp_attr_set(context_.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS));
    }

    /// A call that this architecture lacks is skipped.
    void add(std::uint32_t action, const std::string& name,
             std::optional<scmp_arg_cmp> condition = std::nullopt) {
        if (const int number = ::seccomp_syscall_resolve_name(name.c_str()); number >= 0) {
            check(::seccomp_rule_add_array(context_.get(), action, number, condition ? 1 : 0,
                                           condition ? &*condition : nullptr));
        }
    }

    [[nodiscard]] os::Descriptor compile() const {
        os::Descriptor file(::memfd_create("filter", MFD_CLOEXEC), "a seccomp filter");
        check(file.is_open() ? ::seccomp_export_bpf(context_.get(), file.get()) : -errno);
        ::lseek(file.get(), 0, SEEK_SET);
        return file;
    }

private:
    static void check(int result) {
        if (result < 0) {
            throw Error::system("cannot make", "a seccomp filter", -result);
        }
    }

    std::unique_ptr<void, void (*)(scmp_filter_ctx)> context_;
};

long apply_filter(const os::Descriptor& filter, unsigned flags) {
    std::vector<sock_filter> steps(BPF_MAXINSNS);
    const ssize_t size = ::pread(filter.get(), steps.data(), steps.size() * sizeof(sock_filter), 0);
    const sock_fprog program{
        .len = static_cast<unsigned short>(static_cast<std::size_t>(size) / sizeof(sock_filter)),
        .filter = steps.data()};
    return size < 0 ? size : ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
}

}  // namespace

os::Descriptor make_watching_filter(Backend backend) {
    FilterBuilder filter(SCMP_ACT_ALLOW);
    for (const WatchedCall& call : watched_calls()) {
        if (backend == Backend::namespaces && concerns_processes(call.treatment)) {
            continue;
        }
        filter.add(SCMP_ACT_NOTIFY, call.name, when_watched(call));
    }
    if (backend == Backend::landlock) {
        // These choose a process to get SIGIO.
        filter.add(SCMP_ACT_ERRNO(EPERM), "fcntl", int_equals(1, F_SETOWN));
        filter.add(SCMP_ACT_ERRNO(EPERM), "fcntl", int_equals(1, F_SETOWN_EX));
    }
    // A lease on a system file would hold up everyone else who opens it.
    filter.add(SCMP_ACT_ERRNO(EINVAL), "fcntl", int_equals(1, F_SETLEASE));
    return filter.compile();
}

os::Descriptor make_refusing_filter(bool has_network) {
    FilterBuilder filter(SCMP_ACT_ERRNO(ENOSYS));
    for (const std::string& name : text::split(free_calls())) {
        filter.add(SCMP_ACT_ALLOW, name);
    }
    for (const WatchedCall& call : watched_calls()) {
        filter.add(SCMP_ACT_ALLOW, call.name);
    }
    for (const std::string& name : text::split(unsupported_calls())) {
        filter.add(SCMP_ACT_ERRNO(EOPNOTSUPP), name);
    }
    for (const unsigned request : harmless_requests) {
        filter.add(SCMP_ACT_ALLOW, "ioctl", int_equals(1, request));
    }
    filter.add(SCMP_ACT_ALLOW, "clone", scmp_arg_cmp{0, SCMP_CMP_MASKED_EQ, namespace_flags, 0});
    if (has_network) {
        filter.add(SCMP_ACT_ALLOW, "setsockopt");
    } else {
        // A dummy Internet socket must accept TCP's options, or the build never says where it
        // wanted to connect.
        filter.add(SCMP_ACT_ALLOW, "setsockopt", scmp_arg_cmp{1, SCMP_CMP_EQ, SOL_SOCKET, 0});
        filter.add(SCMP_ACT_ERRNO(0), "setsockopt", differs(1, SOL_SOCKET));
    }
    return filter.compile();
}

void apply_refusing_filter(const os::Descriptor& filter) {
    if (apply_filter(filter, 0) != 0) {
        throw Error::system("cannot apply", "a seccomp filter");
    }
}

os::Descriptor apply_watching_filter(const os::Descriptor& filter) {
    // Since Linux 5.19, a signal need not interrupt a call that the supervisor is carrying out.
    long listener = apply_filter(filter, SECCOMP_FILTER_FLAG_NEW_LISTENER | wait_killable_flag);
    if (listener < 0 && errno == EINVAL) {
        listener = apply_filter(filter, SECCOMP_FILTER_FLAG_NEW_LISTENER);
    }
    if (listener < 0 && errno == EBUSY) {
        throw Error(ErrorKind::platform, "another supervisor already watches this process's calls");
    }
    if (listener < 0) {
        throw Error::system("cannot apply", "a seccomp filter with a listener");
    }
    return os::Descriptor(static_cast<int>(listener));
}

}  // namespace pyext::sandbox
