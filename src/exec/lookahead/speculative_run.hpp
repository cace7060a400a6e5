#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "exec/cache/result_cache.hpp"
#include "exec/command_runner.hpp"
#include "exec/schedule/pool.hpp"
#include "os/clock.hpp"

namespace pyext::exec {

/// One guess, running or finished. Its result goes to the store, where the real job finds it by the
/// same test as any cached result. Thread-safe.
class SpeculativeRun {
public:
    struct Outcome {
        /// Where its first output is stored; empty if nothing was.
        std::string output_file{};
        Why problem{};
        std::string key{};  ///< Of the result that it has made or found.
    };

    /// Checking a stored result takes hundreds of system calls, which the real job has to repeat.
    /// So a command that is just as in its last run may be presumed to be cached, and is then left
    /// as `not_started`.
    enum class Unchanged : std::uint8_t { presumed_cached, checked };

    /// `slot` is held until `perform` returns.
    SpeculativeRun(ParsedCommand command, Redirects redirects, Pool::Slot& slot,
                   Unchanged unchanged);

    /// Runs the guess, unless its result is stored already. Never throws.
    void perform(CommandRunner& runner, ResultCache& results, const BuildLog& log);

    /// A real job needs this: it counts as real work from now on.
    void claim();
    void cancel() { cancel_.request(); }
    /// Waits for the end, or cancels it at once if it has read what has changed since.
    [[nodiscard]] Outcome await(ResultCache& results, Cancel& cancel);

    [[nodiscard]] bool is_claimed() const { return is_claimed_; }
    [[nodiscard]] bool has_finished() const { return has_finished_; }
    /// Only once it has finished.
    [[nodiscard]] const Outcome& outcome() const { return outcome_; }
    [[nodiscard]] double start() const { return start_; }

private:
    [[nodiscard]] Outcome attempt(CommandRunner& runner, ResultCache& results, const BuildLog& log);

    std::optional<ParsedCommand> command_;
    std::shared_ptr<const Context> context_;
    Redirects redirects_;
    Unchanged unchanged_;
    double start_ = os::monotonic_seconds();
    Cancel cancel_;
    std::atomic<bool> is_claimed_ = false;
    std::atomic<bool> has_finished_ = false;
    std::mutex lock_;
    std::condition_variable finished_;
    Pool::Slot* slot_;
    OutdatedCheck first_outdated_;
    Outcome outcome_;
};

}  // namespace pyext::exec
