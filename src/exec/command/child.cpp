#include "exec/command/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "os/clock.hpp"
#include "os/descriptor.hpp"
#include "os/error.hpp"
#include "os/lifeline.hpp"

namespace pyext::exec {
namespace {

using ChildClock = std::chrono::steady_clock;

/// Time for a compiler driver to remove its temporary files.
constexpr std::chrono::milliseconds termination_grace{300};
constexpr std::chrono::microseconds first_nap{50};

/// A started command, which is stopped unless it was seen to end.
class RunningChild {
public:
    explicit RunningChild(os::Launch launch) {
        launch.inherited.push_back(lifeline_.child_end());
        id_ = os::start_process(launch);
        target_ = launch.own_group ? -id_ : id_;
        lifeline_.attach(target_);
    }
    RunningChild(const RunningChild&) = delete;
    RunningChild& operator=(const RunningChild&) = delete;
    ~RunningChild() {
        if (id_ != 0) {
            stop();
        }
    }

    /// False while it runs.
    bool collect(ProcessResult& ended) {
        int status = 0;
        rusage usage{};
        const pid_t found = TEMP_FAILURE_RETRY(::wait4(id_, &status, WNOHANG, &usage));
        if (found == 0) {
            return false;
        }
        id_ = 0;
        if (found < 0) {
            throw Error(ErrorKind::exec, "the exit status of a command was lost")
                .with_hint("do not ignore SIGCHLD or wait for unknown children while building");
        }
        ended.status = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
        ended.peak_memory = static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
        return true;
    }

private:
    /// The leader is reaped last, so that its number cannot pass to a stranger meanwhile.
    void stop() const {
        ::kill(target_, SIGTERM);
        const auto deadline = ChildClock::now() + termination_grace;
        siginfo_t exit{};
        while (::waitid(P_PID, static_cast<id_t>(id_), &exit, WEXITED | WNOHANG | WNOWAIT) == 0 &&
               exit.si_pid == 0 && ChildClock::now() < deadline) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        ::kill(target_, SIGKILL);
        TEMP_FAILURE_RETRY(::waitpid(id_, nullptr, 0));
    }

    os::Lifeline lifeline_;
    pid_t id_ = 0;
    pid_t target_ = 0;
};

struct Capture {
    os::Pipe pipe;
    std::string* text;
};

/// Reads what has arrived within `patience`. False if nothing has.
bool read_captures(std::array<Capture, 2>& captures, std::chrono::milliseconds patience) {
    std::array<pollfd, 2> watched{};
    std::ranges::transform(captures, watched.begin(), [](const Capture& capture) {
        return pollfd{.fd = capture.pipe.reader.get(), .events = POLLIN, .revents = 0};
    });
    if (::poll(watched.data(), watched.size(), static_cast<int>(patience.count())) <= 0) {
        return false;
    }
    std::array<char, 16384> buffer{};
    for (std::size_t index = 0; index < captures.size(); ++index) {
        if (watched[index].revents != 0) {
            const std::size_t count = captures[index].pipe.reader.read_some(buffer);
            captures[index].text->append(buffer.data(), count);
            if (count == 0) {
                captures[index].pipe.reader.reset();
            }
        }
    }
    return true;
}

}  // namespace

ProcessResult run_child(os::Launch launch, Streams streams, Cancel& cancel) {
    ProcessResult ended;
    std::array<Capture, 2> captures{{{{}, &ended.output}, {{}, &ended.errors}}};
    os::Descriptor no_input;
    if (streams == Streams::captured) {
        no_input = os::Descriptor::open("/dev/null", O_RDONLY);
        captures[0].pipe = os::make_pipe();
        captures[1].pipe = os::make_pipe();
        launch.input = no_input.get();
        launch.output = captures[0].pipe.writer.get();
        launch.errors = captures[1].pipe.writer.get();
    }
    // Outside the terminal's foreground group, a command that reads from it would be suspended.
    launch.own_group = streams == Streams::captured || ::isatty(STDIN_FILENO) == 0;

    cancel.check();
    ended.start = os::monotonic_seconds();
    RunningChild child(std::move(launch));
    captures[0].pipe.writer.reset();
    captures[1].pipe.writer.reset();
    // The end of the output is no sign of the end of the command: a fork may hold the pipes.
    for (auto nap = first_nap; !child.collect(ended); cancel.check()) {
        if (captures[0].pipe.reader.is_open() || captures[1].pipe.reader.is_open()) {
            read_captures(captures, cancel_tick);
        } else {
            std::this_thread::sleep_for(nap);
            nap = std::min<std::chrono::microseconds>(nap + (nap / 2), cancel_tick);
        }
    }
    while (read_captures(captures, {})) {
        cancel.check();
    }
    ended.seconds = os::monotonic_seconds() - ended.start;
    return ended;
}

}  // namespace pyext::exec
