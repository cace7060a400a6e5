#include "sandbox/linux/reaper.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/text.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::sandbox {
namespace {

constexpr int killed_status = 128 + SIGKILL;

sigset_t child_signal() {
    sigset_t only;
    ::sigemptyset(&only);
    ::sigaddset(&only, SIGCHLD);
    return only;
}

/// A new session is a new scheduling group, which would undo a niceness given to pyext's own.
void start_session() {
    const std::string group = os::read_file_if_present("/proc/self/autogroup").value_or("");
    const std::string_view niceness = text::strip(text::partition(group, "nice").after);
    if (::setsid() < 0) {
        throw Error::system("cannot start", "a session");
    }
    if (!niceness.empty() && niceness != "0") {
        const os::Descriptor file(::open("/proc/self/autogroup", O_WRONLY | O_CLOEXEC));
        [[maybe_unused]] const ssize_t count =
            ::write(file.get(), niceness.data(), niceness.size());
    }
}

/// Reaps orphans until `first` ends or pyext speaks or dies. `first` itself is left unreaped.
int wait_for_build(pid_t first, int line) {
    const sigset_t wanted = child_signal();
    const os::Descriptor deaths(::signalfd(-1, &wanted, SFD_NONBLOCK));
    std::array<pollfd, 2> sources{{{line, POLLIN, 0}, {deaths.get(), POLLIN, 0}}};
    while (sources[0].revents == 0) {
        signalfd_siginfo ignored{};
        [[maybe_unused]] const ssize_t count = ::read(deaths.get(), &ignored, sizeof ignored);
        siginfo_t ended{};
        ::waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT | __WALL);
        if (ended.si_pid == first) {
            return ended.si_status + (ended.si_code == CLD_EXITED ? 0 : 128);
        }
        if (ended.si_pid != 0) {
            ::waitpid(ended.si_pid, nullptr, __WALL);
        }
        ::poll(sources.data(), sources.size(), ended.si_pid == 0 ? -1 : 0);
    }
    return killed_status;
}

/// This is usually all that is left, which saves searching /proc.
void kill_group_of(pid_t first) {
    constexpr timespec patience{.tv_sec = 0, .tv_nsec = 100'000'000};
    const sigset_t wanted = child_signal();
    ::kill(-first, SIGKILL);
    for (pid_t ended = 0; (ended = ::waitpid(-first, nullptr, WNOHANG | __WALL)) >= 0;) {
        if (ended == 0 && ::sigtimedwait(&wanted, nullptr, &patience) < 0) {
            return;
        }
    }
}

/// Only children are signalled: their numbers cannot pass to a stranger until they are reaped here.
/// Theirs then become children in turn. Killing the group too catches a process that keeps forking.
void kill_descendants() {
    const pid_t self = ::getpid();
    siginfo_t ignored{};
    while (::waitid(P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0) {
        std::vector<os::ProcessStatus> children = os::Descendants(self).list();
        std::erase_if(children,
                      [&](const os::ProcessStatus& other) { return other.parent != self; });
        for (const os::ProcessStatus& child : children) {
            if (child.group > 1 && child.group != self) {
                ::kill(-child.group, SIGKILL);
            }
            ::kill(child.pid, SIGKILL);
        }
        for (const os::ProcessStatus& child : children) {
            ::waitpid(child.pid, nullptr, __WALL);
        }
    }
}

void keep(int line, const Workspace& workspace, const std::function<void()>& become_build) {
    // Out of pyext's session, a signal to the whole job does not take the reaper with it.
    sigset_t all;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, nullptr);
    static_cast<void>(::signal(SIGCHLD, SIG_DFL));
    start_session();
    if (::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) {
        return;
    }
    const pid_t first = ::fork();
    if (first == 0) {
        start_session();
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        become_build();
    }
    if (first <= 0) {
        return;
    }
    keep_only_descriptors({line, workspace.lock()});
    line = 0;
    const int status = wait_for_build(first, line);
    ::send(line, &status, sizeof status, MSG_NOSIGNAL);
    kill_group_of(first);
    kill_descendants();
    pollfd other_end{.fd = line, .events = 0, .revents = 0};
    if (::poll(&other_end, 1, 0) > 0) {
        workspace.remove();
    }
}

}  // namespace

Reaper::Reaper(const Workspace& workspace, const std::function<void()>& become_build) {
    auto [ours, theirs] = make_socket_pair();
    pid_ = ::fork();
    if (pid_ < 0) {
        throw Error::system("cannot start", "the sandbox");
    }
    if (pid_ == 0) {
        try {
            keep(theirs.get(), workspace, become_build);
        } catch (...) {
            ::_exit(1);
        }
        ::_exit(0);
    }
    line_ = std::move(ours);
}

void Reaper::stop() const { ::send(line_.get(), "", 1, MSG_NOSIGNAL | MSG_DONTWAIT); }

int Reaper::finish() {
    if (status_) {
        return *status_;
    }
    stop();
    TEMP_FAILURE_RETRY(::waitpid(pid_, nullptr, 0));
    int status = killed_status;
    ::recv(line_.get(), &status, sizeof status, MSG_DONTWAIT);
    status_ = status;
    return status;
}

std::pair<os::Descriptor, os::Descriptor> make_socket_pair() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw Error::system("cannot create", "a socket pair");
    }
    return {os::Descriptor(ends[0]), os::Descriptor(ends[1])};
}

void keep_only_descriptors(std::vector<int> kept) {
    const int count = static_cast<int>(kept.size());
    for (int& descriptor : kept) {
        if (descriptor < 0) {
            continue;
        }
        descriptor = ::fcntl(descriptor, F_DUPFD, count);
        if (descriptor < 0) {
            throw Error::system("cannot copy", "a descriptor");
        }
    }
    for (int number = 0; const int descriptor : kept) {
        static_cast<void>(descriptor < 0 ? ::close(number) : ::dup2(descriptor, number));
        ++number;
    }
    if (::syscall(__NR_close_range, count, ~0U, 0) != 0) {
        throw Error::system("Linux 5.9 or later is needed: cannot call", "close_range");
    }
}

}  // namespace pyext::sandbox
