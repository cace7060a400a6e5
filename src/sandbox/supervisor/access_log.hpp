#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "sandbox/policy/policy.hpp"
#include "sandbox/supervisor/call.hpp"
#include "sandbox/supervisor/events.hpp"
#include "sandbox/workspace.hpp"

namespace pyext::sandbox {

/// Takes note of a build's accesses: for the observer, if there is one, and to explain a failure.
/// Whether a path was within reach is only worked out when someone asks.
class AccessLog {
public:
    AccessLog(const Policy& policy, const Workspace& workspace, Backend backend, Observer* observer)
        : policy_(policy), workspace_(workspace), backend_(backend), observer_(observer) {}

    [[nodiscard]] bool is_observed() const { return observer_ != nullptr; }

    /// An access to a path, which the kernel is about to judge.
    void note_path(const Call& call, EventKind action, std::string path, Strings argv = {});
    /// The same for making, removing or renaming the entry itself, even if it is a link.
    void note_entry(const Call& call, std::string path);
    /// An access that the supervisor has judged.
    void note(const Call& call, EventKind action, std::string target, bool allowed);

    /// Hands the observer what is waiting in the non-blocking pipe. False once that is closed.
    bool pass_on_channel(int pipe);

    /// The distinct accesses that were denied, the latest first. They have no `lineage`.
    [[nodiscard]] std::vector<Event> denials() const;

private:
    struct LastAccess {
        std::uint64_t order = 0;
        bool is_refused = false;
    };

    struct Caller {
        pid_t thread = 0;
        std::vector<ProcessNumbers> lineage{};
    };

    [[nodiscard]] bool is_within_reach(EventKind action, const std::string& real) const;
    [[nodiscard]] const Caller& caller_of(const Call& call);
    void tell_of_path(const Call& call, Event event, std::string real);
    void remember(EventKind action, std::string target, bool is_refused);
    void tell_observer(const Call& call, Event event);

    const Policy& policy_;
    const Workspace& workspace_;
    Backend backend_;
    Observer* observer_;
    std::map<EventKind, std::unordered_map<std::string, LastAccess>> accesses_;
    std::unordered_map<pid_t, Caller> callers_;
    std::uint64_t count_ = 0;
};

}  // namespace pyext::sandbox
