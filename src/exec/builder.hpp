#pragma once

#include <atomic>
#include <optional>

#include "exec/job.hpp"
#include "exec/progress/progress.hpp"

namespace pyext::exec {

/// Takes a job to its published output: it waits for a guess, looks the result up, and only then
/// runs the command. Thread-safe.
class Builder {
public:
    Builder(Pool& pool, CommandRunner& runner, ResultCache& results, BuildLog& log,
            LookAhead& look_ahead, Progress& progress)
        : pool_(&pool),
          runner_(&runner),
          results_(&results),
          log_(&log),
          look_ahead_(&look_ahead),
          progress_(&progress) {}

    /// `snapshot` is shared by the jobs of one call, of which `waiting` have yet to finish. Prints
    /// the command's output whole. Throws only when cancelled.
    [[nodiscard]] std::optional<Failure> perform(Job& job, InputSnapshot& snapshot,
                                                 std::atomic<std::size_t>& waiting, Cancel& cancel);

private:
    [[nodiscard]] Why obstacle_to_caching(const ParsedCommand& command) const;
    [[nodiscard]] ProcessResult produce(Job& job, InputSnapshot& snapshot, Cancel& cancel);
    [[nodiscard]] std::optional<ProcessResult> reuse(Job& job, const Key& key,
                                                     InputSnapshot& snapshot);
    [[nodiscard]] std::optional<ProcessResult> skip(Job& job, const Key& key,
                                                    InputSnapshot& snapshot);
    [[nodiscard]] ProcessResult schedule(Job& job, Cancel& cancel,
                                         const std::function<ProcessResult()>& attempt);
    [[nodiscard]] std::optional<ProcessResult> run_and_keep(Job& job, const Key& key,
                                                            InputSnapshot& snapshot,
                                                            Cancel& cancel);
    [[nodiscard]] ProcessResult run_in_place(Job& job, const Key& key, InputSnapshot& snapshot,
                                             Cancel& cancel);
    [[nodiscard]] bool may_skip(const ParsedCommand& command) const;
    void record_in_place(const Job& job, const Key& key, const ProcessResult& ended,
                         std::vector<Dependency> seen, InputSnapshot& snapshot);
    [[nodiscard]] bool add_inner_dependencies(InPlaceRun& run, const InputSnapshot& snapshot,
                                              const ParsedCommand& wrapper);
    void take_over(Job& job, const Step& inner);

    Pool* pool_;
    CommandRunner* runner_;
    ResultCache* results_;
    BuildLog* log_;
    LookAhead* look_ahead_;
    Progress* progress_;
};

}  // namespace pyext::exec
