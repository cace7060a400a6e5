#include "sandbox/supervisor/access_log.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process_table.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::sandbox {

namespace {

/// Links in /proc and /dev would lead to the supervisor's own files, so those paths stay.
std::string place_reached(const std::string& path) {
    // Most paths hold no link, which one call can tell.
    const bool is_plain = path.starts_with("/proc/") || path.starts_with("/dev/") ||
                          open_resolving(AT_FDCWD, path, O_PATH, RESOLVE_NO_SYMLINKS).is_open() ||
                          errno != ELOOP;
    return is_plain ? path::normalize(path) : path::real(path);
}

}  // namespace

void AccessLog::note_path(const Call& call, EventKind action, std::string path, Strings argv) {
    if (observer_ != nullptr) {
        Event event{.action = action, .target = path::normalize(path), .argv = std::move(argv)};
        if (action == EventKind::execute) {
            event.directory = call.read_path({});
        }
        tell_of_path(call, std::move(event), place_reached(path));
    }
    remember(action, std::move(path), false);
}

void AccessLog::note_entry(const Call& call, std::string path) {
    if (observer_ != nullptr) {
        const std::string target = path::normalize(path);
        tell_of_path(call, {.action = EventKind::write, .target = target},
                     path::join(place_reached(path::dirname(target)), path::basename(target)));
    }
    remember(EventKind::write, std::move(path), false);
}

void AccessLog::tell_of_path(const Call& call, Event event, std::string real) {
    event.allowed = path::is_within(real, "/proc/" + std::to_string(call.task())) ||
                    is_within_reach(event.action, real);
    event.real = std::move(real);
    tell_observer(call, std::move(event));
}

void AccessLog::note(const Call& call, EventKind action, std::string target, bool allowed) {
    if (observer_ != nullptr) {
        tell_observer(call,
                      {.action = action, .target = target, .allowed = allowed, .real = target});
    }
    if (!allowed) {
        remember(action, std::move(target), true);
    }
}

void AccessLog::remember(EventKind action, std::string target, bool is_refused) {
    constexpr std::size_t most_remembered = 50'000;
    constexpr std::size_t longest_remembered = 1024;
    if (target.size() > longest_remembered) {
        return;
    }
    auto& accesses = accesses_[action];
    if (accesses.size() >= most_remembered) {
        std::erase_if(accesses, [this](const auto& access) {
            return access.second.order + (most_remembered / 2) < count_;
        });
    }
    accesses[std::move(target)] = {.order = ++count_, .is_refused = is_refused};
}

/// Remembered, since reading /proc costs several times what the rest of an event does.
const AccessLog::Caller& AccessLog::caller_of(const Call& call) {
    // Far fewer than there are process numbers, so that none is met again in another use.
    constexpr std::size_t most_callers = 1024;
    constexpr std::size_t longest_lineage = 16;
    if (const auto known = callers_.find(call.task()); known != callers_.end()) {
        return known->second;
    }
    if (callers_.size() == most_callers) {
        callers_.clear();
    }
    os::ProcessStatus process = os::process_status(call.task()).value_or(os::ProcessStatus());
    Caller caller{.thread = process.own_thread, .lineage = {{process.own_pid, process.pid}}};
    while (process.parent > 1 && process.parent != ::getpid() &&
           caller.lineage.size() < longest_lineage) {
        if (const auto known = callers_.find(process.parent); known != callers_.end()) {
            const auto& above = known->second.lineage;
            std::copy_n(above.begin(), std::min(above.size(), longest_lineage),
                        std::back_inserter(caller.lineage));
            break;
        }
        process = os::process_status(process.parent).value_or(os::ProcessStatus());
        caller.lineage.push_back({process.own_pid, process.pid});
    }
    return callers_[call.task()] = std::move(caller);
}

void AccessLog::tell_observer(const Call& call, Event event) {
    const Caller& caller = caller_of(call);
    event.thread = caller.thread;
    event.lineage = caller.lineage;
    observer_->on_event(event);
}

bool AccessLog::pass_on_channel(int pipe) {
    // One read takes all that a pipe of the usual size holds, and a flood cannot keep us here.
    std::array<char, std::size_t{1} << 16U> buffer;  // NOLINT(*-member-init): filled by read
    const ssize_t count = ::read(pipe, buffer.data(), buffer.size());
    if (count > 0) {
        observer_->on_channel(std::string_view(buffer.data(), static_cast<std::size_t>(count)));
    }
    return count != 0;
}

bool AccessLog::is_within_reach(EventKind action, const std::string& real) const {
    if (own_proc_entry(real) || real.starts_with("/dev/std") || real.starts_with("/dev/shm/")) {
        return true;
    }
    const auto access = policy_.access_to(real);
    if (!access && backend_ == Backend::namespaces && real.starts_with("/tmp/") &&
        !path::is_within(real, workspace_.root())) {
        // The build has a /tmp of its own. It meant ours only if ours has such an entry.
        return !os::exists(real.substr(0, real.find('/', std::string_view("/tmp/").size())));
    }
    return access && (action != EventKind::write || *access >= Access::device);
}

std::vector<Event> AccessLog::denials() const {
    // The build has ended, so its time limit no longer bounds what it can make pyext do.
    constexpr std::size_t most_denials = 1000;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
    std::map<std::uint64_t, std::pair<Event, bool>, std::greater<>> by_order;
    for (const auto& [action, accesses] : accesses_) {
        for (const auto& [target, access] : accesses) {
            by_order[access.order] = {{.action = action, .target = target}, access.is_refused};
        }
    }
    std::vector<Event> denied;
    for (auto& [order, access] : by_order) {
        auto& [event, is_refused] = access;
        if (denied.size() == most_denials || std::chrono::steady_clock::now() > deadline) {
            break;
        }
        if (is_refused || !is_within_reach(event.action, place_reached(event.target))) {
            denied.push_back(std::move(event));
        }
    }
    return denied;
}

}  // namespace pyext::sandbox
