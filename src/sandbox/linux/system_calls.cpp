#include "sandbox/linux/system_calls.hpp"

#include <seccomp.h>

#include <array>
#include <unordered_map>

namespace pyext::sandbox {
namespace {

constexpr FileArguments by_path{.path = 0};
constexpr FileArguments by_descriptor{.descriptor = 0};
constexpr FileArguments in_folder{.descriptor = 0, .path = 1};
constexpr FileArguments second_path{.path = 1};
constexpr FileArguments in_second_folder{.descriptor = 2, .path = 3};

// A signal whose handler does not restart calls can make a watched call fail with EINTR. fork and
// clone are therefore never watched: a shell would lose a pipeline to its own SIGCHLD.
constexpr auto watched_rows = std::to_array<WatchedCall>({
    {"open", Treatment::open, by_path, 1},
    {"openat", Treatment::open, in_folder, 2},
    {"creat", Treatment::create, by_path, 1},
    {"mknod", Treatment::make_node, by_path, 1},
    {"mknodat", Treatment::make_node, in_folder, 2},
    {"mkdir", Treatment::make_folder, by_path},
    {"mkdirat", Treatment::make_folder, in_folder},
    {"rmdir", Treatment::change, by_path},
    {"symlink", Treatment::change, second_path},
    {"symlinkat", Treatment::change, {1, 2}},
    {"rename", Treatment::change, second_path, no_argument, by_path},
    {"renameat", Treatment::change, in_second_folder, no_argument, in_folder},
    {"renameat2", Treatment::change, in_second_folder, no_argument, in_folder},
    {"unlink", Treatment::unlink, by_path},
    {"unlinkat", Treatment::unlink, in_folder},
    {"link", Treatment::link, second_path, no_argument, by_path},
    {"linkat", Treatment::link, in_second_folder, no_argument, in_folder},
    {"execve", Treatment::execute, by_path, 1},
    {"execveat", Treatment::execute, in_folder, 2},
    {"sendto", Treatment::send_to, {}, 4},
    {"chmod", Treatment::set_mode, by_path, 1},
    {"fchmod", Treatment::set_mode, by_descriptor, 1},
    {"fchmodat", Treatment::set_mode, in_folder, 2},
    {"chown", Treatment::set_owner, by_path},
    {"lchown", Treatment::set_owner, by_path},
    {"fchown", Treatment::set_owner, by_descriptor},
    {"fchownat", Treatment::set_owner, {0, 1, 4}},
    {"utimensat", Treatment::set_times, {0, 1, 3}, 2},
    {"utimes", Treatment::set_times_in_microseconds, by_path, 1},
    {"futimesat", Treatment::set_times_in_microseconds, in_folder, 2},
    {"utime", Treatment::set_times_in_seconds, by_path, 1},
    {"truncate", Treatment::truncate, by_path, 1},
    {"socket", Treatment::make_socket},
    {"socketpair", Treatment::make_socket},
    {"connect", Treatment::connect, {}, 1},
    {"bind", Treatment::bind, {}, 1},
    {"kill", Treatment::signal, {}, 0},
    {"tkill", Treatment::reach_process, {}, 0},
    {"tgkill", Treatment::reach_process, {}, 0},
    {"rt_sigqueueinfo", Treatment::reach_process, {}, 0},
    {"rt_tgsigqueueinfo", Treatment::reach_process, {}, 0},
    {"pidfd_open", Treatment::reach_process, {}, 0},
    {"prlimit64", Treatment::reach_process, {}, 0},
    {"sched_setaffinity", Treatment::reach_process, {}, 0},
    {"sched_setattr", Treatment::reach_process, {}, 0},
    {"sched_setparam", Treatment::reach_process, {}, 0},
    {"sched_setscheduler", Treatment::reach_process, {}, 0},
    {"setpriority", Treatment::set_priority, {}, 1},
    {"setpgid", Treatment::regroup},
    {"setsid", Treatment::regroup},
});

}  // namespace

std::span<const WatchedCall> watched_calls() { return watched_rows; }

const WatchedCall* find_watched_call(int number) {
    static const auto by_number = [] {
        std::unordered_map<int, const WatchedCall*> rows;
        for (const WatchedCall& row : watched_rows) {
            rows.emplace(::seccomp_syscall_resolve_name(row.name), &row);
        }
        return rows;
    }();
    const auto found = by_number.find(number);
    return found == by_number.end() ? nullptr : found->second;
}

bool concerns_processes(Treatment treatment) { return treatment >= Treatment::signal; }

// Left out on purpose, with programs falling back or doing without: clone3 and openat2, whose flags
// a filter cannot see; io_uring, which would go round it; ptrace, namespaces, mounts, keyrings, bpf
// and seccomp itself; System V and POSIX queues and inotify, which Landlock does not confine.
std::string_view free_calls() {
    return
        // Open descriptors.
        "read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close "
        "close_range dup dup2 dup3 fcntl flock fsync fdatasync sync_file_range ftruncate fallocate "
        "fadvise64 readahead sendfile splice tee copy_file_range getdents getdents64 pipe pipe2 "
        "eventfd eventfd2 memfd_create poll ppoll select pselect6 epoll_create epoll_create1 "
        "epoll_ctl epoll_wait epoll_pwait epoll_pwait2 "
        // Questions about paths.
        "stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink "
        "readlinkat getcwd chdir fchdir umask "
        // Sockets that the supervisor has allowed.
        "listen accept accept4 shutdown getsockname getpeername getsockopt sendmsg sendmmsg "
        "recvfrom recvmsg recvmmsg "
        // Memory.
        "brk mmap munmap mremap mprotect madvise msync mlock munlock membarrier get_mempolicy "
        "set_mempolicy mbind pkey_alloc pkey_free pkey_mprotect "
        // Processes and threads.
        "fork vfork exit exit_group wait4 waitid futex set_robust_list set_tid_address rseq prctl "
        "arch_prctl sched_yield sched_getaffinity sched_getattr sched_getparam sched_getscheduler "
        "sched_get_priority_max sched_get_priority_min getpriority getcpu getpid getppid gettid "
        "getpgid getpgrp getsid getrlimit setrlimit getrusage times "
        // Identity, which cannot rise without capabilities.
        "getuid geteuid getgid getegid getresuid getresgid getgroups setuid setgid setreuid "
        "setregid setresuid setresgid setfsuid setfsgid setgroups capget uname sysinfo getrandom "
        // Signals and time.
        "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait "
        "sigaltstack signalfd signalfd4 restart_syscall pause alarm getitimer setitimer nanosleep "
        "time gettimeofday clock_gettime clock_getres clock_nanosleep timer_create timer_settime "
        "timer_gettime timer_getoverrun timer_delete timerfd_create timerfd_settime "
        "timerfd_gettime";
}

std::string_view unsupported_calls() {
    return "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr "
           "fsetxattr removexattr lremovexattr fremovexattr";
}

}  // namespace pyext::sandbox
