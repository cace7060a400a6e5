#include "sandbox/record.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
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
    std::map<std::uint64_t, Event, std::greater<>> by_order;
    for (const auto& [action, attempts] : attempts_) {
        for (const auto& [target, attempt] : attempts) {
            if (attempt.is_refused || !is_within_reach(action, target)) {
                by_order[attempt.order] = {.action = action, .target = target};
            }
        }
    }
    std::vector<Event> denied;
    denied.reserve(by_order.size());
    for (auto& [order, event] : by_order) {
        denied.push_back(std::move(event));
    }
    return denied;
}

}  // namespace pyext::sandbox
