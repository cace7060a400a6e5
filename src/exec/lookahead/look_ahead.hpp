#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "exec/lookahead/guess_queue.hpp"

namespace pyext::exec {

/// Runs a queue's guesses in idle slots. Its threads exist only while there is something to
/// guess. Thread-safe.
class LookAhead {
public:
    LookAhead(Pool& pool, CommandRunner& runner, ResultCache& results, const BuildLog& log,
              const PrecompiledHeaders& headers)
        : pool_(&pool), runner_(&runner), results_(&results), log_(&log), guesses_(headers, log) {}

    /// These pass on to the queue; see there.
    void expect(const std::vector<std::vector<Action>>& groups);
    [[nodiscard]] std::vector<Claim> claim(const std::vector<const ParsedCommand*>& commands);
    void locate_source(const std::string& source, const std::string& file);
    void note_unwrapped(const ParsedCommand& outer, const Strings& inner);
    [[nodiscard]] std::size_t unclaimed() const;

    /// Waits for the guess that `claim` holds, whose result is then in the cache. Gives the reason
    /// if it has none.
    [[nodiscard]] Why await(const Claim& claim, Cancel& cancel);
    /// The job's look-up has missed after all. Gives the reason why look-ahead did not help.
    [[nodiscard]] Why note_miss(const Claim& claim, const Why& problem);
    /// The job finds no free slot.
    void make_room_for(const Claim& claim);

    /// Cancels every guess without waiting for it.
    void forget();
    /// Also waits until no thread or child is left.
    void stop();

private:
    void add_worker();
    void work(std::unique_lock<std::mutex>& lock, Cancel& cancel);

    Pool* pool_;
    CommandRunner* runner_;
    ResultCache* results_;
    const BuildLog* log_;
    mutable std::mutex lock_;
    std::condition_variable worker_left_;
    GuessQueue guesses_;
    std::shared_ptr<Cancel>
        cancel_;  ///< Of the present workers; null while nothing may be guessed.
    unsigned workers_ = 0;
    unsigned all_workers_ = 0;  ///< With those that are cancelled but have not yet left.
};

}  // namespace pyext::exec
