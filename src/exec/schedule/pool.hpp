#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "exec/command/cancel.hpp"
#include "exec/schedule/jobserver.hpp"
#include "os/locks.hpp"
#include "os/machine.hpp"

namespace pyext::exec {

struct MemoryNeed {
    // NOLINTNEXTLINE(google-explicit-constructor, hicpp-explicit-conversions)
    MemoryNeed(std::uint64_t expected = 0, bool provisional = false)
        : bytes(expected), is_provisional(provisional) {}

    std::uint64_t bytes;
    /// It is a cautious figure for device code, which counts only until some has been measured.
    bool is_provisional;
};

/// Decides how many jobs run at once; it runs nothing itself. A job may always start when no other
/// runs. Guesses get only the slots that no real job has booked, and never the last one.
class Pool {
public:
    /// An `extra` slot is a further one for real work that runs already. Nobody may be waiting for
    /// it.
    enum class Urgency : std::uint8_t { real, extra, guess };

    /// A place in the pool, given up when destroyed. It starts as a booking, which keeps guesses
    /// from taking the slot that it will need.
    class Slot {
    public:
        Slot(Pool& pool, Urgency urgency);
        Slot(const Slot&) = delete;
        Slot& operator=(const Slot&) = delete;
        ~Slot();

        /// Waits for room for a job that needs `memory`, calling `make_room` meanwhile.
        void take(MemoryNeed memory, Cancel& cancel, const std::function<void()>& make_room = {});
        /// Waits until no other job runs, and keeps others from starting.
        void take_alone(Cancel& cancel);
        [[nodiscard]] bool try_take(MemoryNeed memory);
        /// Before it is taken: the job runs on another machine, and needs no core here.
        void send_away() { is_remote_ = true; }
        /// Before it is taken: the job may wait for processes that need the shared slots.
        void forgo_shared_slot() { forgoes_shared_ = true; }
        /// Turns a guess into real work.
        void promote();
        /// Gives up the slot or the booking. It may be taken again.
        void release();
        /// Whether any other job has run since this one started.
        [[nodiscard]] bool had_company() const;

    private:
        friend class Pool;
        Pool* pool_;
        Urgency urgency_;
        bool is_booked_;
        bool is_alone_ = false;
        bool is_remote_ = false;
        bool forgoes_shared_ = false;
        bool had_company_ = false;
        MemoryNeed memory_;
        std::optional<os::SlotLock> shared_lock_;
    };

    explicit Pool(std::function<std::uint64_t()> free_memory = os::available_memory);

    void resize(unsigned size, std::optional<std::uint64_t> memory_limit = std::nullopt);
    /// Of all jobs, at most `count` may be those that are not sent away.
    void limit_local_jobs(unsigned count);
    [[nodiscard]] unsigned size() const;
    [[nodiscard]] bool runs_real_work() const;
    /// Makes every waiter look at its `Cancel` now.
    void wake() { changed_.notify_all(); }
    /// After a job was killed: from now on, half as many run at once.
    void back_off();

    /// A stage of device code has peaked at `bytes`. Provisional needs now follow the largest such.
    void note_measured(std::uint64_t bytes);

    /// Every slot but the first now needs a token from `server`.
    void join(Jobserver server);
    /// Every job now also needs one of the `count` slots that processes share through `path`.
    void share(std::string path, unsigned count);

private:
    [[nodiscard]] unsigned limit() const { return std::min(size_, ceiling_); }
    [[nodiscard]] bool has_place_for(const Slot& slot) const;
    [[nodiscard]] std::uint64_t bytes_for(MemoryNeed need) const;
    [[nodiscard]] bool has_memory_for(std::uint64_t memory);
    [[nodiscard]] bool admit(Slot& slot, MemoryNeed need);

    mutable std::mutex lock_;
    std::condition_variable changed_;
    std::function<std::uint64_t()> free_memory_;
    unsigned size_ = 1;
    unsigned ceiling_ = ~0U;
    unsigned local_limit_ = ~0U;
    std::vector<Slot*> running_;
    std::size_t booked_ = 0;
    std::size_t wanting_solitude_ = 0;
    std::optional<std::uint64_t> memory_limit_;
    std::uint64_t largest_measured_ = 0;
    std::uint64_t memory_now_ = 0;
    std::uint64_t memory_when_idle_ = 0;
    std::chrono::steady_clock::time_point memory_checked_;
    std::optional<Jobserver> jobserver_;
    std::string shared_file_;
    unsigned shared_count_ = 0;
};

}  // namespace pyext::exec
