#include "sandbox/record.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>

#include "os/files.hpp"
#include "os/path.hpp"
#include "sandbox/processes.hpp"

namespace pyext::sandbox {

void Record::note_path(const Call& call, Action action, std::string path, Strings argv) {
    if (observer_ != nullptr) {
        const bool is_own = path::is_within(path, "/proc/" + std::to_string(call.task()));
        tell_observer(call, {.action = action,
                             .target = path::normalize(path),
                             .allowed = is_own || is_within_reach(action, path),
                             .argv = std::move(argv)});
    }
    remember(action, std::move(path), false);
}

void Record::note(const Call& call, Action action, std::string target, bool allowed) {
    if (observer_ != nullptr) {
        tell_observer(call, {.action = action, .target = target, .allowed = allowed});
    }
    if (!allowed) {
        remember(action, std::move(target), true);
    }
}

void Record::remember(Action action, std::string target, bool is_refused) {
    constexpr std::size_t most_remembered = 50'000;
    constexpr std::size_t longest_remembered = 1024;
    if (target.size() > longest_remembered) {
        return;
    }
    auto& attempts = attempts_[action];
    if (attempts.size() >= most_remembered) {
        std::erase_if(attempts, [this](const auto& attempt) {
            return attempt.second.order + (most_remembered / 2) < count_;
        });
    }
    attempts[std::move(target)] = {.order = ++count_, .is_refused = is_refused};
}

void Record::tell_observer(const Call& call, Event event) {
    const ProcessStatus process = process_status(call.task()).value_or(ProcessStatus());
    event.pid = process.own_pid;
    event.parent = backend_ == Backend::landlock
                       ? process.parent
                       : process_status(process.parent).value_or(ProcessStatus()).own_pid;
    observer_->on_event(event);
}

bool Record::pass_on_channel(int pipe) {
    // One read takes all that a pipe of the usual size holds, and a flood cannot keep us here.
    std::array<char, std::size_t{1} << 16U> buffer;  // NOLINT(*-member-init): filled by read
    const ssize_t count = ::read(pipe, buffer.data(), buffer.size());
    if (count > 0) {
        observer_->on_channel(std::string_view(buffer.data(), static_cast<std::size_t>(count)));
    }
    return count != 0;
}

bool Record::is_within_reach(Action action, const std::string& path) const {
    if (own_proc_entry(path) || path.starts_with("/dev/std") || path.starts_with("/dev/shm/")) {
        return true;
    }
    const std::string real = path::real(path);
    const auto access = policy_.access_to(real);
    if (!access && backend_ == Backend::namespaces && real.starts_with("/tmp/") &&
        !path::is_within(real, workspace_.root())) {
        // The build has a /tmp of its own. It meant ours only if ours has such an entry.
        return !os::exists(real.substr(0, real.find('/', std::string_view("/tmp/").size())));
    }
    return access && (action != Action::write || *access >= Access::device);
}

std::vector<Event> Record::denials() const {
    // The build has ended, so its time limit no longer bounds what it can make pyext do.
    constexpr std::size_t most_denials = 1000;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
    std::map<std::uint64_t, std::pair<Event, bool>, std::greater<>> by_order;
    for (const auto& [action, attempts] : attempts_) {
        for (const auto& [target, attempt] : attempts) {
            by_order[attempt.order] = {{.action = action, .target = target}, attempt.is_refused};
        }
    }
    std::vector<Event> denied;
    for (auto& [order, attempt] : by_order) {
        auto& [event, is_refused] = attempt;
        if (denied.size() == most_denials || std::chrono::steady_clock::now() > deadline) {
            break;
        }
        if (is_refused || !is_within_reach(event.action, event.target)) {
            denied.push_back(std::move(event));
        }
    }
    return denied;
}

}  // namespace pyext::sandbox
