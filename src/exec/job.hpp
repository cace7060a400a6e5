#pragma once

#include <optional>
#include <string>

#include "exec/lookahead/look_ahead.hpp"

namespace pyext::exec {

struct Failure {
    Strings argv;
    std::optional<int> status;  ///< Nothing if it could not run.
    std::string message;
    bool was_killed = false;
};

/// A command that the script has asked for, from its look-up to its published output.
class Job {
public:
    /// Books a slot.
    Job(Workshop& workshop, LookAhead& look_ahead, ParsedCommand command);
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    Job(Job&&) = delete;
    Job& operator=(Job&&) = delete;
    /// Cancels a guess that was claimed and is still running, as nobody else will.
    ~Job();

    [[nodiscard]] const ParsedCommand& command() const { return command_; }
    void set_claim(Claim claim);
    /// Jobs with a higher one start first.
    [[nodiscard]] double priority() const;

    /// `snapshot` is shared by the jobs of one call, of which `waiting` have yet to finish. Prints
    /// the command's output whole. Throws only when cancelled.
    [[nodiscard]] std::optional<Failure> perform(InputSnapshot& snapshot,
                                                 std::atomic<std::size_t>& waiting, Cancel& cancel);

private:
    [[nodiscard]] Why obstacle() const;
    [[nodiscard]] ProcessResult produce(InputSnapshot& snapshot, Cancel& cancel);
    [[nodiscard]] std::optional<ProcessResult> reuse(const Key& key, InputSnapshot& snapshot);
    [[nodiscard]] bool publish(const Result& result) const;
    [[nodiscard]] ProcessResult run(const std::optional<Key>& key, InputSnapshot& snapshot,
                                    Cancel& cancel);
    [[nodiscard]] std::optional<ProcessResult> run_privately(const Key& key, const LinkSlots& slots,
                                                             InputSnapshot& snapshot,
                                                             Cancel& cancel);
    [[nodiscard]] Failure describe(const ProcessResult& ended) const;

    Workshop* workshop_;
    LookAhead* look_ahead_;
    ParsedCommand command_;
    Cost cost_;
    Pool::Slot slot_;
    Claim claim_;
    Step step_;
};

}  // namespace pyext::exec
