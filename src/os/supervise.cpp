// Between this process and its fork stands a keeper, in the same process group and with all signals
// blocked. A signal does not say whether it was sent to a group, but the keeper has those too. It
// also inherits the fork's orphans, and outlives a killed parent to end them.

#include "os/supervise.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <list>
#include <optional>

#include "os/clock.hpp"
#include "os/descriptor.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/process.hpp"
#include "os/process_table.hpp"

namespace pyext::os {
namespace {

constexpr int status_of_interrupt = 128 + SIGINT;

sigset_t signal_set(std::initializer_list<int> numbers) {
    sigset_t set;
    ::sigemptyset(&set);
    for (const int number : numbers) {
        ::sigaddset(&set, number);
    }
    return set;
}

bool asks_to_stop(int signal) {
    struct sigaction action{};
    ::sigaction(signal, nullptr, &action);
    return (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT) &&
           action.sa_handler != SIG_IGN;
}

/// While this lives, the signals that are passed on arrive on a descriptor.
class HeldSignals {
public:
    HeldSignals() {
        const sigset_t held = signal_set({SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2,
                                          SIGALRM, SIGVTALRM, SIGPWR, SIGWINCH});
        ::pthread_sigmask(SIG_BLOCK, &held, &mask_before);
        arrivals = Descriptor(::signalfd(-1, &held, SFD_CLOEXEC | SFD_NONBLOCK));
    }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals() { ::pthread_sigmask(SIG_SETMASK, &mask_before, nullptr); }

    /// 0 if none has arrived.
    int take() {
        signalfd_siginfo details{};
        if (::read(arrivals.get(), &details, sizeof details) <= 0) {
            return 0;
        }
        const auto signal = static_cast<int>(details.ssi_signo);
        stop_signal = stop_signal == 0 && asks_to_stop(signal) ? signal : stop_signal;
        return signal;
    }

    sigset_t mask_before{};
    Descriptor arrivals;
    int stop_signal = 0;
};

void send_number(const Descriptor& socket, int number) {
    ::send(socket.get(), &number, sizeof number, MSG_NOSIGNAL);
}

/// Nothing once the other end is gone.
std::optional<int> receive_number(const Descriptor& socket) {
    int number = 0;
    ssize_t size = 0;
    // If the other end has left a message unread, that is reported once, before its own last one.
    while ((size = ::recv(socket.get(), &number, sizeof number, 0)) < 0 &&
           (errno == EINTR || errno == ECONNRESET)) {
    }
    return size > 0 ? std::optional(number) : std::nullopt;
}

[[noreturn]] void run_body(const std::function<int()>& body) {
    int status = 1;
    try {
        status = pass_on(body());
    } catch (const std::exception& error) {
        const auto* const own = dynamic_cast<const Error*>(&error);
        if (own != nullptr && own->kind() == ErrorKind::interrupted) {
            status = status_of_interrupt;
        } else {
            log::write(log::Level::error, std::string("pyext: error: ") + error.what());
            status = own != nullptr && own->kind() == ErrorKind::usage ? 2 : 1;
        }
    }
    static_cast<void>(std::fflush(nullptr));
    ::_exit(status);
}

/// SIGTERM lets make remove a half-written target. A daemon has left the session, and stays.
void end_descendants() {
    constexpr double seconds_of_grace = 2;
    constexpr useconds_t pause = 5000;
    const double start = monotonic_seconds();
    int signal = SIGTERM;
    while (monotonic_seconds() < start + (2 * seconds_of_grace)) {
        while (::waitpid(-1, nullptr, WNOHANG | __WALL) > 0) {
        }
        bool has_any = false;
        for (const ProcessStatus& process : Descendants(::getpid()).list()) {
            has_any |= ::getsid(process.pid) == ::getsid(0) && ::kill(process.pid, signal) == 0;
        }
        if (!has_any) {
            return;
        }
        ::usleep(pause);
        signal = monotonic_seconds() < start + seconds_of_grace ? 0 : SIGKILL;
    }
}

/// `pkill pyext` must not reach the keeper, which would take that for a signal to the group.
void drop_name() {
    ::prctl(PR_SET_NAME, "keeper");
    const std::size_t size = read_file_if_present("/proc/self/cmdline").value_or("").size();
    std::memset(program_invocation_name, 0, size);
}

[[noreturn]] void keep(pid_t child, const Descriptor& parent) {
    drop_name();
    const sigset_t ended = signal_set({SIGCHLD});
    const Descriptor endings(::signalfd(-1, &ended, SFD_NONBLOCK));
    const timespec at_once{};
    bool was_stopped = false;
    const auto has_own = [&](int signal) {
        const sigset_t one = signal_set({signal});
        return ::sigtimedwait(&one, nullptr, &at_once) == signal;
    };
    while (true) {
        int raw = 0;
        for (pid_t each = 0; (each = ::waitpid(-1, &raw, WNOHANG)) > 0;) {
            if (each == child) {
                for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
                    was_stopped |= has_own(signal) && asks_to_stop(signal);
                }
                if ((was_stopped && raw != 0) || WIFSIGNALED(raw)) {
                    end_descendants();
                }
                send_number(parent, WIFSIGNALED(raw) ? -WTERMSIG(raw) : WEXITSTATUS(raw));
                ::_exit(0);
            }
        }
        std::array<pollfd, 2> sources{{{parent.get(), POLLIN, 0}, {endings.get(), POLLIN, 0}}};
        ::poll(sources.data(), sources.size(), -1);
        static_cast<void>(has_own(SIGCHLD));
        if (sources[0].revents == 0) {
            continue;
        }
        const auto signal = receive_number(parent);
        if (!signal) {
            end_descendants();
            ::_exit(0);
        }
        was_stopped |= asks_to_stop(*signal);
        if (!has_own(*signal) || ::getpgid(child) != ::getpgrp()) {
            ::kill(child, *signal);
        }
    }
}

class Fork {
public:
    /// `others` are this process's earlier forks, which must still see it die.
    Fork(const std::function<int()>& body, HeldSignals& signals,
         std::list<Fork>* others = nullptr) {
        std::array<int, 2> ends{-1, -1};
        const bool has_socket =
            ::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0;
        socket = Descriptor(ends[0]);
        Descriptor parent(ends[1]);
        keeper_ = has_socket ? ::fork() : -1;
        if (keeper_ < 0) {
            throw Error::system("cannot start", "a process");
        }
        if (keeper_ != 0) {
            return;
        }
        socket.reset();
        signals.arrivals.reset();
        if (others != nullptr) {
            others->clear();
        }
        sigset_t all;
        ::sigfillset(&all);
        ::pthread_sigmask(SIG_SETMASK, &all, nullptr);
        ::prctl(PR_SET_CHILD_SUBREAPER, 1);
        // If it is inherited as ignored, children are never reported.
        struct sigaction inherited{};
        const struct sigaction usual{};
        ::sigaction(SIGCHLD, &usual, &inherited);
        const pid_t child = ::fork();
        if (child < 0) {
            ::_exit(1);
        }
        if (child > 0) {
            keep(child, parent);
        }
        parent.reset();
        die_with_parent(SIGKILL);
        ::sigaction(SIGCHLD, &inherited, nullptr);
        ::pthread_sigmask(SIG_SETMASK, &signals.mask_before, nullptr);
        run_body(body);
    }

    [[nodiscard]] int collect() const {
        const auto status = receive_number(socket);
        TEMP_FAILURE_RETRY(::waitpid(keeper_, nullptr, 0));
        return status.value_or(-SIGKILL);
    }

    Descriptor socket;
    std::size_t number = 0;

private:
    pid_t keeper_ = 0;
};

/// Passes signals on until a fork has ended.
std::list<Fork>::iterator await(std::list<Fork>& forks, HeldSignals& signals) {
    std::vector<pollfd> sources;
    for (const Fork& each : forks) {
        sources.push_back({each.socket.get(), POLLIN, 0});
    }
    sources.push_back({signals.arrivals.get(), POLLIN, 0});
    while (true) {
        ::poll(sources.data(), sources.size(), -1);
        while (const int signal = signals.take()) {
            for (const Fork& each : forks) {
                send_number(each.socket, signal);
            }
        }
        const auto ended = std::find_if(sources.begin(), sources.end() - 1,
                                        [](const pollfd& source) { return source.revents != 0; });
        if (ended != sources.end() - 1) {
            return std::next(forks.begin(), ended - sources.begin());
        }
    }
}

}  // namespace

Ending supervise(const std::function<int()>& body, const std::function<void()>& after_fork) {
    HeldSignals signals;
    std::list<Fork> forks;
    const Fork& child = forks.emplace_back(body, signals);
    if (after_fork) {
        after_fork();
    }
    await(forks, signals);
    return {child.collect(), signals.stop_signal};
}

bool succeeds_in_fork(const std::function<void()>& work) {
    const Ending ending = supervise([&] {
        work();
        return 0;
    });
    if (ending.stop_signal != 0) {
        throw Error(ErrorKind::interrupted, "interrupted");
    }
    return ending.status == 0;
}

void supervise_each(std::size_t count, std::size_t width,
                    const std::function<void(std::size_t)>& work,
                    const std::function<void(std::size_t, std::size_t)>& progress) {
    HeldSignals signals;
    std::list<Fork> forks;
    std::size_t next = 0;
    const auto body = [&] {
        work(next);
        return 0;
    };
    const auto has_more = [&] { return next < count && signals.stop_signal == 0; };
    while (has_more() || !forks.empty()) {
        for (; has_more() && forks.size() < width; ++next) {
            forks.emplace_back(body, signals, &forks).number = next;
        }
        progress(next - forks.size(), forks.front().number);
        const auto ended = await(forks, signals);
        static_cast<void>(ended->collect());
        forks.erase(ended);
    }
    if (signals.stop_signal != 0) {
        throw Error(ErrorKind::interrupted, "interrupted");
    }
}

int pass_on(int status) {
    if (status < 0) {
        const rlimit no_core{};
        ::setrlimit(RLIMIT_CORE, &no_core);
        static_cast<void>(std::signal(-status, SIG_DFL));
        const sigset_t one = signal_set({-status});
        ::pthread_sigmask(SIG_UNBLOCK, &one, nullptr);
        static_cast<void>(std::raise(-status));
    }
    return Ending{status}.shell_status();
}

}  // namespace pyext::os
