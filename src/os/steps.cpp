#include "os/steps.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <map>
#include <string>

#include "os/error.hpp"
#include "os/log.hpp"
#include "os/process.hpp"

namespace pyext::os {
namespace {

constexpr int status_of_signal_zero = 128;

[[noreturn]] void become_step(const std::function<int()>& step, const sigset_t& mask) {
    die_with_parent(SIGKILL);
    ::pthread_sigmask(SIG_SETMASK, &mask, nullptr);
    int status = 1;
    try {
        status = step();
    } catch (const std::exception& error) {
        const auto* const own = dynamic_cast<const Error*>(&error);
        if (own != nullptr && own->kind() == ErrorKind::interrupted) {
            status = status_of_signal_zero + SIGINT;
        } else {
            log::write(log::Level::error, std::string("pyext: error: ") + error.what());
        }
    }
    static_cast<void>(std::fflush(nullptr));
    ::_exit(status);
}

}  // namespace

Steps::Steps() {
    // If it is inherited as ignored, children are never reported.
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    ::sigemptyset(&awaited_);
    for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGTERM}) {
        ::sigaddset(&awaited_, signal);
    }
    ::pthread_sigmask(SIG_BLOCK, &awaited_, &previous_);
}

Steps::~Steps() { ::pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

int Steps::run(const std::function<int()>& step, const std::function<void()>& meanwhile) const {
    const pid_t child = ::fork();
    if (child < 0) {
        throw Error::system("cannot start", "a process");
    }
    if (child == 0) {
        become_step(step, previous_);
    }
    if (meanwhile) {
        meanwhile();
    }
    int raw = 0;
    while (::waitpid(child, &raw, WNOHANG) == 0) {
        siginfo_t received{};
        const int signal = ::sigwaitinfo(&awaited_, &received);
        // The terminal signals the whole group, so the child already has what the kernel sent.
        if (signal > 0 && signal != SIGCHLD && received.si_code != SI_KERNEL) {
            ::kill(child, signal);
        }
    }
    return WIFSIGNALED(raw) ? status_of_signal_zero + WTERMSIG(raw) : WEXITSTATUS(raw);
}

void Steps::run_side_by_side(std::size_t count, std::size_t width,
                             const std::function<void(std::size_t)>& step,
                             const std::function<void(std::size_t, std::size_t)>& progress) const {
    std::map<std::size_t, pid_t> running;
    bool is_stopped = false;
    for (std::size_t next = 0; !running.empty() || (next < count && !is_stopped);) {
        for (; next < count && running.size() < width && !is_stopped; ++next) {
            const pid_t child = ::fork();
            if (child < 0) {
                throw Error::system("cannot start", "a process");
            }
            if (child == 0) {
                become_step(
                    [&] {
                        step(next);
                        return 0;
                    },
                    previous_);
            }
            running[next] = child;
        }
        progress(next - running.size(), running.begin()->first);
        siginfo_t received{};
        const int signal = ::sigwaitinfo(&awaited_, &received);
        if (signal > 0 && signal != SIGCHLD) {
            is_stopped = true;
            for (const auto& [number, child] : running) {
                ::kill(child, received.si_code == SI_KERNEL ? 0 : signal);
            }
        }
        std::erase_if(running, [](const auto& entry) {
            return ::waitpid(entry.second, nullptr, WNOHANG) != 0;
        });
    }
    if (is_stopped) {
        throw Error(ErrorKind::interrupted, "interrupted");
    }
}

}  // namespace pyext::os
