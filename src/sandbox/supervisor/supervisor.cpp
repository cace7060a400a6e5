#include "sandbox/supervisor/supervisor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>

#include <array>
#include <csignal>

#include "os/error.hpp"
#include "os/files.hpp"
#include "sandbox/linux/reaper.hpp"
#include "sandbox/supervisor/handlers.hpp"
#include "sandbox/supervisor/relay.hpp"
#include "sandbox/supervisor/watchdog.hpp"

namespace pyext::sandbox {
namespace {

/// While this lives, the signals that end a job arrive on a descriptor.
class EndingSignals {
public:
    EndingSignals() {
        sigset_t ending;
        ::sigemptyset(&ending);
        for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
            struct sigaction action{};
            ::sigaction(number, nullptr, &action);
            if (action.sa_handler != SIG_IGN) {
                ::sigaddset(&ending, number);
            }
        }
        ::pthread_sigmask(SIG_BLOCK, &ending, &previous_);
        arrivals_ = os::Descriptor(::signalfd(-1, &ending, SFD_CLOEXEC));
    }
    EndingSignals(const EndingSignals&) = delete;
    EndingSignals& operator=(const EndingSignals&) = delete;
    ~EndingSignals() { ::pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

    [[nodiscard]] int descriptor() const { return arrivals_.get(); }

    [[noreturn]] void accept() const {
        std::array<char, sizeof(signalfd_siginfo)> details{};
        static_cast<void>(arrivals_.read_some(details));
        throw Error(ErrorKind::interrupted, "interrupted");
    }

private:
    sigset_t previous_{};
    os::Descriptor arrivals_;
};

void dispatch_call(const Supervision& supervision, const Call& call, const WatchedCall& row) {
    switch (row.treatment) {
        case Treatment::open:
        case Treatment::create:
            return handle_open(supervision, call, row);
        case Treatment::make_node:
        case Treatment::make_folder:
        case Treatment::change:
        case Treatment::unlink:
        case Treatment::link:
            return handle_change(supervision, call, row);
        case Treatment::execute:
            return handle_execute(supervision, call, row);
        case Treatment::set_mode:
        case Treatment::set_owner:
        case Treatment::set_times:
        case Treatment::set_times_in_microseconds:
        case Treatment::set_times_in_seconds:
        case Treatment::truncate:
            return handle_attributes(supervision, call, row);
        case Treatment::make_socket:
            return handle_make_socket(supervision, call);
        case Treatment::connect:
            return handle_connect(supervision, call);
        case Treatment::bind:
        case Treatment::send_to:
            return handle_address(supervision, call, row);
        case Treatment::signal:
        case Treatment::reach_process:
        case Treatment::set_priority:
        case Treatment::regroup:
            return handle_process(supervision, call, row);
    }
}

/// A call that cannot be understood fails, so a process cannot hide by making itself unreadable.
void answer_call(const Supervision& supervision, const Call& call) {
    try {
        dispatch_call(supervision, call, *find_watched_call(call.number()));
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::system) {
            throw;
        }
        call.finish(error.system_code() == 0 ? EPERM : error.system_code());
    }
}

/// Since Linux 6.6, the caller and the supervisor can hand one core back and forth.
void wake_on_same_core(const os::Descriptor& listener) {
    constexpr unsigned long set_flags = _IOW('!', 4, std::uint64_t);
    constexpr unsigned long synchronous_wake_up = 1;
    ::ioctl(listener.get(), set_flags, synchronous_wake_up);
}

bool is_same_file(int one, int other) {
    struct stat first{};
    struct stat second{};
    return ::fstat(one, &first) == 0 && ::fstat(other, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/// One attempt to run a plan.
class Supervisor {
public:
    Supervisor(const Plan& plan, const Listeners& listeners)
        : plan_(plan),
          listeners_(listeners),
          launcher_(plan),
          attempt_log_(plan.policy, plan.workspace, plan.backend, listeners.observer) {}

    Outcome run() {
        start_reaper();
        const Call first = await_command();
        if (listeners_.on_start) {
            listeners_.on_start(plan_.backend);
        }
        Watchdog watchdog(plan_.limits, *reaper_, written_folders(), launcher_.helper_processes());
        Outcome outcome{.backend = plan_.backend};
        {
            const Relay relay(take_routes(), [&](std::string_view piece) {
                watchdog.count_printed(piece.size());
                if (listeners_.on_output) {
                    listeners_.on_output(piece);
                }
            });
            outcome.status = follow_command(first);
        }
        outcome.exceeded = watchdog.finish();
        if (outcome.exceeded) {
            outcome.status = 1;
        } else if (outcome.status != 0) {
            outcome.denials = attempt_log_.denials();
        }
        return outcome;
    }

private:
    void start_reaper() {
        // One pipe for both keeps their order.
        const bool is_merged =
            listeners_.on_output || is_same_file(listeners_.output, listeners_.errors);
        os::Pipe errors = os::make_pipe();
        os::Pipe output = is_merged ? os::Pipe() : os::make_pipe();
        os::Pipe channel = attempt_log_.is_observed() ? os::make_pipe() : os::Pipe();
        auto [ours, theirs] = make_socket_pair();
        const Launcher::Outputs outputs{.output = (is_merged ? errors : output).writer.get(),
                                        .errors = errors.writer.get(),
                                        .channel = channel.writer.get()};
        reaper_.emplace(plan_.workspace, [&, handover = theirs.get()] {
            launcher_.become_command(outputs, handover);
        });
        theirs.reset();
        errors_ = std::move(errors.reader);
        output_ = std::move(output.reader);
        channel_ = std::move(channel.reader);
        ::fcntl(channel_.get(), F_SETFL, O_NONBLOCK);
        listener_ = std::make_shared<const os::Descriptor>(receive_listener(ours));
        wake_on_same_core(*listener_);
    }

    /// Nothing once the build is over.
    std::optional<Call> next_call() {
        std::array<pollfd, 4> sources{{{listener_->get(), POLLIN, 0},
                                       {channel_.get(), POLLIN, 0},
                                       {reaper_->descriptor(), POLLIN, 0},
                                       {signals_.descriptor(), POLLIN, 0}}};
        auto& [calls, channel, reaper, signals] = sources;
        while (true) {
            if (::poll(sources.data(), sources.size(), -1) < 0) {
                continue;
            }
            if (signals.revents != 0) {
                signals_.accept();
            }
            std::optional<Call> call;
            if (reaper.revents == 0 && (calls.revents & POLLIN) != 0) {
                call = Call::receive(listener_);
            } else if (calls.revents != 0) {
                calls.fd = -1;
            }
            // `poll` looks at the channel after the calls, so it sees what a caller wrote before.
            if (channel.revents != 0 && !attempt_log_.pass_on_channel(channel.fd)) {
                channel.fd = -1;
            }
            if (call || reaper.revents != 0) {
                return call;
            }
        }
    }

    /// Lets the set-up's own calls through, and returns the one that runs the command.
    Call await_command() {
        unsigned helpers = launcher_.helper_programs();
        while (std::optional<Call> call = next_call()) {
            const WatchedCall& row = *find_watched_call(call->number());
            if (row.treatment == Treatment::execute && helpers-- == 0) {
                require_sight_of(*call, row);
                return *call;
            }
            call->proceed();
        }
        reaper_->finish();
        const std::string reason(text::strip(errors_.read_all()));
        throw Error(ErrorKind::platform,
                    reason.empty() ? "its set-up failed" : text::printable(reason));
    }

    static void require_sight_of(const Call& call, const WatchedCall& row) {
        try {
            static_cast<void>(call.find_file(row.file, true));
        } catch (const Error& error) {
            throw Error(ErrorKind::platform,
                        "pyext cannot inspect its own children here, which needs /proc and "
                        "kernel.yama.ptrace_scope below 2 (" +
                            error.message() + ")");
        }
    }

    int follow_command(const Call& first) {
        const Supervision supervision{.policy = plan_.policy,
                                      .workspace = plan_.workspace,
                                      .limits = plan_.limits,
                                      .backend = plan_.backend,
                                      .reaper = reaper_->pid(),
                                      .attempts = attempt_log_};
        try {
            for (std::optional<Call> call = first; call; call = next_call()) {
                answer_call(supervision, *call);
            }
        } catch (...) {
            // The relay cannot end while the build is still writing.
            reaper_->finish();
            throw;
        }
        return reaper_->finish();
    }

    std::vector<Relay::Route> take_routes() {
        std::vector<Relay::Route> routes;
        routes.push_back({std::move(output_), listeners_.output});
        routes.push_back({std::move(errors_), listeners_.on_output ? -1 : listeners_.errors});
        return routes;
    }

    [[nodiscard]] Strings written_folders() const {
        Strings folders{plan_.workspace.root()};
        for (const auto& [path, access] : plan_.policy.grants()) {
            if (access == Access::own && !path.starts_with(plan_.workspace.root())) {
                folders.push_back(path);
            }
        }
        return folders;
    }

    const Plan& plan_;
    const Listeners& listeners_;
    Launcher launcher_;
    AccessLog attempt_log_;
    EndingSignals signals_;
    os::Descriptor output_;
    os::Descriptor errors_;
    os::Descriptor channel_;
    Call::Listener listener_;
    std::optional<Reaper> reaper_;
};

}  // namespace

Outcome supervise(const Plan& plan, const Listeners& listeners) {
    return Supervisor(plan, listeners).run();
}

}  // namespace pyext::sandbox
