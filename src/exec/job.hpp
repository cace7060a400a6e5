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
    Job(Workshop& workshop, LookAhead& look_ahead, Recipe recipe);
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    Job(Job&&) = delete;
    Job& operator=(Job&&) = delete;
    /// Cancels a guess that was claimed and is still running, as nobody else will.
    ~Job();

    [[nodiscard]] const Recipe& recipe() const { return recipe_; }
    void set_claim(Claim claim);
    /// Jobs with a higher one start first.
    [[nodiscard]] double priority() const;

    /// `survey` is shared by the jobs of one call, of which `waiting` have yet to finish. Prints
    /// the command's output whole. Throws only when cancelled.
    [[nodiscard]] std::optional<Failure> perform(Survey& survey, std::atomic<std::size_t>& waiting,
                                                 Cancel& cancel);

private:
    [[nodiscard]] Why obstacle() const;
    [[nodiscard]] Ended produce(Survey& survey, Cancel& cancel);
    [[nodiscard]] std::optional<Ended> reuse(const Key& key, Survey& survey);
    [[nodiscard]] bool publish(const Result& result) const;
    [[nodiscard]] Ended run(const std::optional<Key>& key, Survey& survey, Cancel& cancel);
    [[nodiscard]] std::optional<Ended> run_privately(const Key& key, const LinkSlots& slots,
                                                     Survey& survey, Cancel& cancel);
    [[nodiscard]] Failure describe(const Ended& ended) const;

    Workshop* workshop_;
    LookAhead* look_ahead_;
    Recipe recipe_;
    Cost cost_;
    Pool::Slot slot_;
    Claim claim_;
    Step step_;
};

}  // namespace pyext::exec
