#pragma once

#include <optional>
#include <string>

#include "exec/lookahead/look_ahead.hpp"
#include "exec/progress/step.hpp"

namespace pyext::exec {

struct Failure {
    Strings argv;
    std::optional<int> status;  ///< Nothing if it could not run.
    std::string message;
    bool was_killed = false;
    std::string errors{};          ///< What a compiler or linker printed.
    bool is_late_compile = false;  ///< See `ProcessResult`.
};

/// A command that the script has asked for.
struct Job {
    /// Books a slot.
    Job(ParsedCommand issued, Cost estimate, Pool& pool)
        : command(std::move(issued)), cost(estimate), slot(pool, Pool::Urgency::real) {
        if (command.is_remote && command.is_compile()) {
            slot.send_away();
        }
        if (command.invocation.kind == toolchain::Invocation::Kind::other) {
            slot.forgo_shared_slot();
        }
    }
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    /// Cancels a guess that was claimed and is still running, as nobody else will.
    ~Job();

    void set_claim(Claim found);
    /// Jobs with a higher one start first.
    [[nodiscard]] double priority() const;
    [[nodiscard]] Failure describe_failure(const ProcessResult& ended) const;

    ParsedCommand command;
    Cost cost;
    Pool::Slot slot;
    Claim claim;
    Step step;
};

}  // namespace pyext::exec
