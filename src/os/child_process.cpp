#include "os/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/threads.hpp"

namespace pyext::os {
namespace {

/// Time for a compiler driver to remove its temporary files.
constexpr timespec termination_grace{0, 300'000'000};

struct MonitorReport {
    int start_error = 0;
    Exit exit{.status = -SIGKILL};  ///< As it stays if the monitor itself is killed.
};

/// The program as the child will see it, after it has changed folder.
std::string locate(const Launch& launch, const Environment& environment) {
    const std::string& name = launch.argv.front();
    if (text::contains(name, "/")) {
        return name;
    }
    const auto variable = environment.find("PATH");
    for (const std::string& folder :
         text::split(variable == environment.end() ? default_search_path : variable->second, ":")) {
        std::string candidate = path::join(folder.empty() ? "." : folder, name);
        if (is_executable_file(path::join(launch.directory, candidate))) {
            return candidate;
        }
    }
    throw cannot_start(name, ENOENT);
}

void configure(posix_spawn_file_actions_t& actions, const Launch& launch) {
    for (const auto& [from, to] :
         {std::pair{launch.input, STDIN_FILENO}, std::pair{launch.output, STDOUT_FILENO},
          std::pair{launch.errors, STDERR_FILENO}}) {
        if (from >= 0 && from != to) {
            posix_spawn_file_actions_adddup2(&actions, from, to);
        }
    }
}

void configure(posix_spawnattr_t& attributes, const Launch& launch) {
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    // Python ignores these two, and an ignored signal stays ignored across exec.
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    const int group = launch.own_group ? POSIX_SPAWN_SETPGROUP : 0;
    posix_spawnattr_setflags(
        &attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | group));
}

void close_descriptors(unsigned first, unsigned last) {
    constexpr unsigned close_range_call = 436;  // On every processor, since Linux 5.9.
    constexpr unsigned highest_likely = 65535;
    if (first <= last && ::syscall(close_range_call, first, last, 0) != 0) {
        for (unsigned number = first; number <= std::min(last, highest_likely); ++number) {
            ::close(static_cast<int>(number));
        }
    }
}

/// All that the monitor needs, made beforehand since it must not allocate.
class Spawn {
public:
    explicit Spawn(const Launch& launch) : launch_(launch), kept_(launch.inherited) {
        const Environment environment =
            launch.environment ? *launch.environment : current_environment();
        program_ = locate(launch, environment);
        entries_ = environment_entries(environment);
        argv_ = c_array(launch.argv);
        variables_ = c_array(entries_);
        kept_.insert(kept_.end(), {launch.input, launch.output, launch.errors});
        std::erase_if(kept_, [](int descriptor) { return descriptor <= STDERR_FILENO; });
        std::ranges::sort(kept_);
        posix_spawn_file_actions_init(&actions_);
        posix_spawnattr_init(&attributes_);
        configure(actions_, launch);
        configure(attributes_, launch);
    }
    Spawn(const Spawn&) = delete;
    Spawn& operator=(const Spawn&) = delete;
    ~Spawn() {
        posix_spawnattr_destroy(&attributes_);
        posix_spawn_file_actions_destroy(&actions_);
    }

    /// Runs in the fork, with all signals blocked.
    [[noreturn]] void monitor(pid_t parent, MonitorReport& report) const {
        die_with_parent(SIGTERM);
        static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
        // A signal that kills the parent's group must leave the monitor to stop the command.
        if (launch_.own_group) {
            ::setpgid(0, 0);
        }
        if (::getppid() == parent) {
            close_unwanted();
            pid_t child = 0;
            report.start_error = start(child);
            close_descriptors(0, ~0U);
            if (report.start_error == 0) {
                report.exit = await(child);
            }
        }
        ::_exit(0);
    }

private:
    /// The monitor changes its own folder and flags: posix_spawn() can only since glibc 2.29.
    int start(pid_t& child) const {
        if (!launch_.directory.empty() && ::chdir(launch_.directory.c_str()) != 0) {
            return errno;
        }
        for (const int descriptor : launch_.inherited) {
            ::fcntl(descriptor, F_SETFD, 0);
        }
        return posix_spawn(&child, program_.c_str(), &actions_, &attributes_, argv_.data(),
                           variables_.data());
    }

    void close_unwanted() const {
        if (launch_.inherits_all) {
            return;
        }
        unsigned next = STDERR_FILENO + 1;
        for (const int descriptor : kept_) {
            close_descriptors(next, static_cast<unsigned>(descriptor) - 1);
            next = static_cast<unsigned>(descriptor) + 1;
        }
        close_descriptors(next, ~0U);
    }

    /// The child is reaped last, so that its number cannot pass to a stranger meanwhile.
    [[nodiscard]] Exit await(pid_t child) const {
        sigset_t signals;
        ::sigemptyset(&signals);
        ::sigaddset(&signals, SIGCHLD);
        ::sigaddset(&signals, SIGTERM);
        for (siginfo_t ended{};
             ::waitid(P_PID, static_cast<id_t>(child), &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
             ended.si_pid == 0;) {
            if (::sigwaitinfo(&signals, nullptr) == SIGTERM) {
                const pid_t target = launch_.own_group ? -child : child;
                ::kill(target, SIGTERM);
                ::sigdelset(&signals, SIGTERM);
                ::sigtimedwait(&signals, nullptr, &termination_grace);
                ::kill(target, SIGKILL);
                break;
            }
        }
        int status = 0;
        rusage usage{};
        ::wait4(child, &status, 0, &usage);
        return {WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status),
                static_cast<std::uint64_t>(usage.ru_maxrss) * 1024};
    }

    const Launch& launch_;
    std::vector<int> kept_;
    std::string program_;
    Strings entries_;
    std::vector<char*> argv_;
    std::vector<char*> variables_;
    posix_spawn_file_actions_t actions_{};
    posix_spawnattr_t attributes_{};
};

}  // namespace

ChildProcess::ChildProcess(const Launch& launch) : report_(sizeof(MonitorReport)) {
    if (launch.argv.empty()) {
        throw Error(ErrorKind::exec, "cannot run an empty command");
    }
    program_ = launch.argv.front();
    const Spawn spawn(launch);
    MonitorReport& report = *new (report_.data()) MonitorReport;
    const pid_t parent = ::getpid();
    const SignalsBlocked inherited;
    monitor_ = fork_unseen();
    if (monitor_ == 0) {
        spawn.monitor(parent, report);
    }
    if (monitor_ < 0) {
        throw cannot_start(program_, errno);
    }
}

ChildProcess::~ChildProcess() {
    if (monitor_ > 0) {
        ::kill(monitor_, SIGTERM);
        TEMP_FAILURE_RETRY(::waitpid(monitor_, nullptr, __WALL));
    }
}

std::optional<Exit> ChildProcess::poll() { return collect(WNOHANG); }

Exit ChildProcess::wait() { return *collect(0); }

std::optional<Exit> ChildProcess::collect(int options) {
    if (TEMP_FAILURE_RETRY(::waitpid(monitor_, nullptr, options | __WALL)) == 0) {
        return std::nullopt;
    }
    monitor_ = 0;
    const auto& report = *static_cast<const MonitorReport*>(report_.data());
    if (report.start_error != 0) {
        throw cannot_start(program_, report.start_error);
    }
    return report.exit;
}

}  // namespace pyext::os
