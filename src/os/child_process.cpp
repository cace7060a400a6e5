#include "os/child_process.hpp"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <utility>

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

template <typename Message>
void send(int pipe, const Message& message) {
    static_cast<void>(::write(pipe, &message, sizeof message) == sizeof message);
}

template <typename Message>
bool receive(const Descriptor& pipe, Message& message) {
    return TEMP_FAILURE_RETRY(::read(pipe.get(), &message, sizeof message)) == sizeof message;
}

/// Gives the number of a process that runs `body`, as `fork_unseen` would. But this one shares the
/// caller's memory, since copying and freeing the page tables of a large Python can take longer
/// than a small compile. The calling thread lends it its stack and its `errno`, and so sleeps until
/// it has ended.
template <typename Body>
pid_t run_unseen(Body body) {
#ifndef PYEXT_THREAD_SANITIZER
    constexpr std::size_t stack_size = std::size_t{64} << 10U;
    alignas(64) std::array<char, stack_size> stack;  // NOLINT(*-member-init): each page costs
    const auto start = [](void* call) {
        (*static_cast<Body*>(call))();
        return 0;
    };
    const pid_t sharing =
        ::clone(start, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, &body);
    if (sharing > 0 || errno != EINVAL) {
        return sharing;
    }
#endif
    const pid_t child = fork_unseen();
    if (child == 0) {
        body();
        ::_exit(0);
    }
    return child;
}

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

}  // namespace

/// All that the monitor needs, made beforehand since it must not allocate.
class ChildProcess::Spawn {
public:
    /// The monitor is to write its number to `reports`, and in the end its `MonitorReport`.
    Spawn(Launch given, int reports) : launch_(std::move(given)), reports_(reports) {
        const Launch& launch = launch_;
        const Environment environment =
            launch.environment ? *std::exchange(launch_.environment, {}) : current_environment();
        program_ = locate(launch, environment);
        entries_ = environment_entries(environment);
        argv_ = c_array(launch.argv);
        kept_ = launch.inherited;
        variables_ = c_array(entries_);
        kept_.insert(kept_.end(), {launch.input, launch.output, launch.errors, reports});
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

    /// Runs in a thread of its own, with all signals blocked, until the monitor has ended.
    void run() const {
        const pid_t monitor = run_unseen([this] { watch(); });
        if (monitor < 0) {
            send(reports_, -errno);
            return;
        }
        siginfo_t ended{};
        TEMP_FAILURE_RETRY(
            ::waitid(P_PID, static_cast<id_t>(monitor), &ended, WEXITED | WNOWAIT | __WALL));
        // A monitor that was killed has not said that it has started, or ended.
        send(reports_, monitor);
    }

private:
    void watch() const {
        die_with_parent(SIGTERM);
        static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
        // A signal that kills the parent's group must leave the monitor to stop the command.
        if (launch_.own_group) {
            ::setpgid(0, 0);
        }
        if (::getppid() != parent_) {
            return;
        }
        send(reports_, ::getpid());
        close_unwanted();
        pid_t child = 0;
        MonitorReport report{.start_error = start(child)};
        if (reports_ > 0) {
            close_descriptors(0, static_cast<unsigned>(reports_) - 1);
        }
        close_descriptors(static_cast<unsigned>(reports_) + 1, ~0U);
        if (report.start_error == 0) {
            report.exit = await(child);
        }
        send(reports_, report);
    }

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

    Launch launch_;
    int reports_;
    pid_t parent_ = ::getpid();
    std::vector<int> kept_;
    std::string program_;
    Strings entries_;
    std::vector<char*> argv_;
    std::vector<char*> variables_;
    posix_spawn_file_actions_t actions_{};
    posix_spawnattr_t attributes_{};
};

ChildProcess::ChildProcess(const Launch& launch) {
    if (launch.argv.empty()) {
        throw Error(ErrorKind::exec, "cannot run an empty command");
    }
    program_ = launch.argv.front();
    spawn_ = std::make_unique<Spawn>(launch, reports_.writer.get());
    try {
        thread_ = start_thread([this] { spawn_->run(); });
    } catch (const std::system_error& error) {
        throw cannot_start(program_, error.code().value());
    }
    // Until then, the caller's descriptors must stay open.
    receive(reports_.reader, monitor_);
    if (monitor_ < 0) {
        thread_.join();
        throw cannot_start(program_, -monitor_);
    }
}

ChildProcess::~ChildProcess() {
    if (thread_.joinable()) {
        ::kill(monitor_, SIGTERM);
        reap();
    }
}

void ChildProcess::reap() {
    thread_.join();
    TEMP_FAILURE_RETRY(::waitpid(monitor_, nullptr, __WALL));
}

Exit ChildProcess::wait() {
    reap();
    MonitorReport report;
    ::fcntl(reports_.reader.get(), F_SETFL, O_NONBLOCK);
    if (MonitorReport sent; receive(reports_.reader, sent)) {
        report = sent;
    }
    if (report.start_error != 0) {
        throw cannot_start(program_, report.start_error);
    }
    return report.exit;
}

}  // namespace pyext::os
