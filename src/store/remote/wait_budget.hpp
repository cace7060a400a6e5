#pragma once

#include <algorithm>
#include <cstdint>

namespace pyext::store {

/// Adds up how long a server has held a build up. Time in which several threads wait counts once.
/// A quick answer is free, and so is a transfer that keeps moving. Not thread-safe.
class WaitBudget {
public:
    /// A time in seconds, and the bytes that had moved by then.
    struct Moment {
        double seconds = 0;
        std::uint64_t bytes = 0;
    };

    /// A thread has been waiting from `start` until `now`.
    void charge(Moment start, Moment now) {
        if (now.seconds - start.seconds > quick_seconds) {
            const double waited = now.seconds - std::max(start.seconds, charged_.seconds);
            const auto moved = now.bytes - std::max(start.bytes, charged_.bytes);
            // Bytes come in bursts, so those of one pay for a little of the pause after it.
            credit_ = std::min(credit_ + (static_cast<double>(moved) / fair_bytes_per_second),
                               waited + most_credit);
            spent_ += std::max(waited - credit_, 0.0);
            credit_ = std::max(credit_ - waited, 0.0);
            charged_ = now;
        }
    }

    [[nodiscard]] bool allows_look_ups() const { return spent_ < 1.0; }
    /// What is left after look-ups is for the last uploads.
    [[nodiscard]] bool allows_uploads() const { return spent_ < 1.7; }

private:
    static constexpr double quick_seconds = 0.05;
    static constexpr double fair_bytes_per_second = 1e6;
    static constexpr double most_credit = 0.1;

    Moment charged_;
    double spent_ = 0;
    double credit_ = 0;
};

}  // namespace pyext::store
