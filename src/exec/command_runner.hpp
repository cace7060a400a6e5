#pragma once

#include <functional>
#include <memory>

#include "exec/cache/key.hpp"
#include "exec/cache/result.hpp"
#include "exec/command/child.hpp"
#include "exec/progress/step.hpp"
#include "exec/schedule/pool.hpp"

namespace pyext::exec {

[[nodiscard]] inline MemoryNeed memory_need(const Cost& cost) {
    return {cost.memory, cost.is_provisional};
}

/// A compile or link that has run with its inputs traced and its outputs in private files.
struct TracedRun {
    ProcessResult process{};  ///< Its texts speak of the real paths.
    /// Has no outputs if the command failed or must be run again in place.
    Result result{};
    /// Why the result is right for this moment only.
    Why doubt{};
    /// Where there is doubt: what would show that it is out of date. See `seen_dependencies`.
    std::optional<std::vector<Dependency>> seen{};
    std::shared_ptr<const void> files{};  ///< The private files last as long as this.
    Strings reused_parts{};               ///< See `Step`.
    /// It has failed, but might not without the precompiled header.
    bool may_blame_header = false;
};

/// Names an input of a running command that has changed since it was read; no reason if none has.
using OutdatedCheck = std::function<Why(InputSnapshot& now)>;

struct TraceRequest {
    const ParsedCommand& command;
    const Key& key;
    InputSnapshot& snapshot;  ///< The one from which the key was made.
    /// Set for a guess. It is called just before the command starts; any thread may use the check.
    std::function<void(OutdatedCheck)> on_guess_start{};
    /// What each part of the command needs, if it spreads over idle slots, and whether it may now.
    MemoryNeed memory{};
    std::function<bool()> may_spread{};
};

/// A compile or link that has run just as it is.
struct InPlaceRun {
    ProcessResult process{};
    std::optional<std::vector<Dependency>> seen{};  ///< As for a `TracedRun`.
    /// Of the compiler that a wrapper has started, if that went through the cache.
    std::optional<Step> inner{};
    Strings inner_command{};
};

/// Is told the command that a wrapper has started, as soon as that is known.
using OnUnwrapped = std::function<void(const Strings& argv)>;

/// Runs commands, each in a slot that the caller holds. Everything that decides what runs, and
/// when, is on the other side of this interface. Thread-safe.
class CommandRunner {
public:
    CommandRunner() = default;
    CommandRunner(const CommandRunner&) = delete;
    CommandRunner& operator=(const CommandRunner&) = delete;
    virtual ~CommandRunner() = default;

    /// Just as it is. Throws `ErrorKind::exec` if it cannot start.
    [[nodiscard]] virtual ProcessResult run(const ParsedCommand& command, Cancel& cancel) = 0;

    [[nodiscard]] virtual bool can_trace(const Context& context) const = 0;
    /// These also throw `ErrorKind::system`, before the command starts, if there is no room for the
    /// private files or the trace.
    [[nodiscard]] virtual InPlaceRun run_in_place(const ParsedCommand& command,
                                                  const InputSnapshot& snapshot, MemoryNeed memory,
                                                  const OnUnwrapped& on_unwrapped,
                                                  Cancel& cancel) = 0;
    [[nodiscard]] virtual TracedRun run_traced(const TraceRequest& request, Cancel& cancel) = 0;
};

}  // namespace pyext::exec
