#include "exec/schedule/pool.hpp"

#include <algorithm>
#include <utility>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/locks.hpp"
#include "os/temporary.hpp"

namespace pyext::exec {
namespace {

constexpr std::chrono::milliseconds memory_reading_life{250};

/// Where processes that share slots tell each other the largest peak that they have measured.
std::string measure_file(const std::string& slots_file) { return slots_file + ".peak"; }

std::uint64_t shared_measure(const std::string& slots_file) {
    const auto bytes = text::to_integer(os::read_regular_file(measure_file(slots_file)));
    return static_cast<std::uint64_t>(std::max(bytes.value_or(0), 0LL));
}

}  // namespace

Pool::Slot::Slot(Pool& pool, Urgency urgency)
    : pool_(&pool), urgency_(urgency), is_booked_(urgency == Urgency::real) {
    const std::scoped_lock lock(pool_->lock_);
    pool_->booked_ += is_booked_ ? 1 : 0;
}

Pool::Slot::~Slot() { release(); }

void Pool::Slot::take(MemoryNeed memory, Cancel& cancel, const std::function<void()>& make_room) {
    while (true) {
        cancel.check();
        if (try_take(memory)) {
            return;
        }
        if (make_room) {
            make_room();
        }
        std::unique_lock lock(pool_->lock_);
        if (pool_->admit(*this, memory)) {
            return;
        }
        // Tokens and memory come free without notice.
        pool_->changed_.wait_for(lock, cancel_tick);
    }
}

void Pool::Slot::take_alone(Cancel& cancel) {
    release();
    {
        const std::scoped_lock lock(pool_->lock_);
        is_alone_ = true;
        ++pool_->wanting_solitude_;
    }
    take(0, cancel);
}

bool Pool::Slot::try_take(MemoryNeed memory) {
    const std::scoped_lock lock(pool_->lock_);
    return pool_->admit(*this, memory);
}

void Pool::Slot::promote() {
    const std::scoped_lock lock(pool_->lock_);
    urgency_ = Urgency::real;
    pool_->changed_.notify_all();
}

void Pool::Slot::release() {
    const std::scoped_lock lock(pool_->lock_);
    pool_->booked_ -= std::exchange(is_booked_, false) ? 1 : 0;
    pool_->wanting_solitude_ -= std::exchange(is_alone_, false) ? 1 : 0;
    shared_lock_.reset();
    if (std::erase(pool_->running_, this) != 0 && pool_->jobserver_) {
        pool_->jobserver_->hold(std::max<std::size_t>(pool_->running_.size(), 1) - 1);
    }
    pool_->changed_.notify_all();
}

bool Pool::Slot::had_company() const {
    const std::scoped_lock lock(pool_->lock_);
    return had_company_;
}

Pool::Pool(std::function<std::uint64_t()> free_memory) : free_memory_(std::move(free_memory)) {}

void Pool::resize(unsigned size, std::optional<std::uint64_t> memory_limit) {
    const std::scoped_lock lock(lock_);
    size_ = size;
    memory_limit_ = memory_limit;
}

void Pool::limit_local_jobs(unsigned count) {
    const std::scoped_lock lock(lock_);
    local_limit_ = count;
}

unsigned Pool::size() const {
    const std::scoped_lock lock(lock_);
    return limit();
}

bool Pool::runs_real_work() const {
    const std::scoped_lock lock(lock_);
    return std::ranges::count(running_, Urgency::real, &Slot::urgency_) != 0;
}

void Pool::back_off() {
    const std::scoped_lock lock(lock_);
    ceiling_ = std::max(limit() / 2, 1U);
}

void Pool::note_measured(std::uint64_t bytes) {
    const std::scoped_lock lock(lock_);
    largest_measured_ = std::max(largest_measured_, bytes);
    if (!shared_file_.empty() && bytes > shared_measure(shared_file_)) {
        try {
            os::publish_file(measure_file(shared_file_), std::to_string(bytes));
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a sandbox may only read there.
        }
    }
    changed_.notify_all();
}

/// With a quarter on top, since the next source or architecture may need more.
std::uint64_t Pool::bytes_for(MemoryNeed need) const {
    return need.is_provisional && largest_measured_ != 0
               ? largest_measured_ + (largest_measured_ / 4)
               : need.bytes;
}

void Pool::join(Jobserver server) {
    const std::scoped_lock lock(lock_);
    jobserver_ = std::move(server);
}

void Pool::share(std::string path, unsigned count) {
    const std::scoped_lock lock(lock_);
    shared_file_ = std::move(path);
    shared_count_ = count;
}

bool Pool::has_place_for(const Slot& slot) const {
    if (wanting_solitude_ != 0) {
        return slot.is_alone_ && running_.empty();
    }
    if (!slot.is_remote_ &&
        std::ranges::count(running_, false, &Slot::is_remote_) >= local_limit_) {
        return false;
    }
    if (slot.urgency_ == Urgency::real) {
        return running_.size() < limit();
    }
    const auto guesses = std::ranges::count(running_, Urgency::guess, &Slot::urgency_);
    return running_.size() + booked_ < limit() &&
           (slot.urgency_ == Urgency::extra || guesses + 1 < limit());
}

/// A job that has just started has not yet taken what it will need, so the estimates of all jobs
/// must fit into what was free before the first of them. Other programs take memory too, so the new
/// job's estimate must also fit into what is free now.
bool Pool::has_memory_for(std::uint64_t memory) {
    const auto now = std::chrono::steady_clock::now();
    if (now - memory_checked_ > memory_reading_life) {
        memory_checked_ = now;
        memory_now_ = free_memory_();
        memory_when_idle_ = std::max(running_.empty() ? 0 : memory_when_idle_, memory_now_);
    }
    std::uint64_t promised = memory;
    for (const Slot* slot : running_) {
        promised += bytes_for(slot->memory_);
    }
    return memory <= memory_now_ && promised <= memory_limit_.value_or(memory_when_idle_);
}

bool Pool::admit(Slot& slot, MemoryNeed need) {
    if (!has_place_for(slot)) {
        return false;
    }
    if (need.is_provisional && !shared_file_.empty()) {
        largest_measured_ = std::max(largest_measured_, shared_measure(shared_file_));
    }
    const std::uint64_t memory = bytes_for(need);
    const bool fits = has_memory_for(memory);
    if (!running_.empty() && (!fits || (jobserver_ && !jobserver_->hold(running_.size())))) {
        return false;
    }
    if (!shared_file_.empty() && !slot.forgoes_shared_) {
        // The other processes' estimates are unknown; they are taken to be like this one.
        const std::uint64_t affordable =
            memory_limit_.value_or(memory_now_) / std::max<std::uint64_t>(memory, 1);
        auto lock = os::lock_shared_slot(
            shared_file_,
            static_cast<unsigned>(std::clamp<std::uint64_t>(affordable, 1, shared_count_)));
        if (!lock) {
            return false;
        }
        slot.shared_lock_.emplace(std::move(*lock));
    }
    booked_ -= std::exchange(slot.is_booked_, false) ? 1 : 0;
    slot.memory_ = need;
    running_.push_back(&slot);
    for (Slot* member : running_) {
        member->had_company_ = running_.size() > 1;
    }
    return true;
}

}  // namespace pyext::exec
