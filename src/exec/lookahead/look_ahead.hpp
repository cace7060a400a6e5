#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "exec/lookahead/guess_queue.hpp"

namespace pyext::exec {

/// Runs a forecast's guesses in idle slots. Its threads exist only while there is something to
/// guess. Thread-safe.
class LookAhead {
public:
    explicit LookAhead(Workshop& workshop) : workshop_(&workshop), guesses_(workshop) {}

    /// These pass on to the forecast; see there.
    void expect(const std::vector<std::vector<Action>>& groups);
    [[nodiscard]] std::vector<Claim> claim(const std::vector<const ParsedCommand*>& commands);
    void locate_source(const std::string& source, const std::string& file);
    void distrust();
    void yield();
    [[nodiscard]] std::size_t unclaimed() const;

    /// Cancels every guess without waiting for it.
    void forget();
    /// Also waits until no thread or child is left.
    void stop();

private:
    void add_worker();
    void work(std::unique_lock<std::mutex>& lock, Cancel& cancel);

    Workshop* workshop_;
    mutable std::mutex lock_;
    std::condition_variable worker_left_;
    GuessQueue guesses_;
    std::shared_ptr<Cancel>
        cancel_;  ///< Of the present workers; null while nothing may be guessed.
    unsigned workers_ = 0;
    unsigned all_workers_ = 0;  ///< With those that are cancelled but have not yet left.
};

}  // namespace pyext::exec
