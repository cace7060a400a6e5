#include "exec/lookahead/look_ahead.hpp"

#include <algorithm>
#include <system_error>

#include "os/error.hpp"
#include "os/threads.hpp"

namespace pyext::exec {

void LookAhead::expect(const std::vector<std::vector<Action>>& groups) {
    const auto some = std::ranges::find_if_not(groups, &std::vector<Action>::empty);
    const bool is_possible = some != groups.end() && runner_->can_trace(*some->front().context);
    const std::scoped_lock lock(lock_);
    guesses_.expect(groups);
    if (is_possible && !cancel_) {
        cancel_ = std::make_shared<Cancel>();
    }
    add_worker();
}

std::vector<Claim> LookAhead::claim(const std::vector<const ParsedCommand*>& commands) {
    const std::scoped_lock lock(lock_);
    std::vector<Claim> claims = guesses_.claim(commands);
    add_worker();
    return claims;
}

void LookAhead::locate_source(const std::string& source, const std::string& file) {
    const std::scoped_lock lock(lock_);
    guesses_.locate_source(source, file);
    add_worker();
}

void LookAhead::note_unwrapped(const ParsedCommand& outer, const Strings& inner) {
    const std::scoped_lock lock(lock_);
    guesses_.note_unwrapped(outer, inner);
    add_worker();
}

Why LookAhead::await(const Claim& claim, Cancel& cancel) {
    return claim.run ? claim.run->await(*results_, cancel).problem : claim.why;
}

Why LookAhead::note_miss(const Claim& claim, const Why& problem) {
    if (claim.run || claim.why.reason != Reason::not_predicted) {
        const std::scoped_lock lock(lock_);
        guesses_.note_miss();
        add_worker();
    }
    if (!claim.run) {
        return problem;
    }
    Why why = problem ? problem : Why{Reason::outdated};
    if (why.reason == Reason::outdated || why.reason == Reason::guess_failed) {
        const std::scoped_lock lock(lock_);
        guesses_.distrust();
        add_worker();
    }
    return why;
}

void LookAhead::make_room_for(const Claim& claim) {
    // A predicted job may wait its turn among the guesses that were predicted with it, as long as
    // some real work goes on.
    const bool is_predicted = claim.run || claim.why.reason != Reason::not_predicted;
    if (!is_predicted || !pool_->runs_real_work()) {
        const std::scoped_lock lock(lock_);
        guesses_.yield();
    }
}

std::size_t LookAhead::unclaimed() const {
    const std::scoped_lock lock(lock_);
    return guesses_.unclaimed();
}

void LookAhead::forget() {
    const std::scoped_lock lock(lock_);
    guesses_.clear();
    if (cancel_) {
        std::exchange(cancel_, nullptr)->request();
        workers_ = 0;
        pool_->wake();
    }
}

void LookAhead::stop() {
    forget();
    std::unique_lock lock(lock_);
    worker_left_.wait(lock, [this] { return all_workers_ == 0; });
}

void LookAhead::add_worker() {
    const unsigned slots = pool_->size();
    if (!cancel_ || cancel_->is_requested() || slots < 2 || workers_ >= slots ||
        guesses_.next() == nullptr) {
        return;
    }
    const auto leave = [this](const std::shared_ptr<Cancel>& cancel) {
        workers_ -= cancel == cancel_ ? 1 : 0;
        --all_workers_;
        worker_left_.notify_all();
    };
    try {
        // One at a time: a worker that finds work adds the next.
        os::start_thread([this, leave, cancel = cancel_] {
            std::unique_lock lock(lock_);
            work(lock, *cancel);
            leave(cancel);
        }).detach();
        ++workers_;
        ++all_workers_;
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): real jobs do it all.
    }
}

void LookAhead::work(std::unique_lock<std::mutex>& lock, Cancel& cancel) try {
    while (const GuessQueue::Guess* const wanted =
               cancel.is_requested() ? nullptr : guesses_.next()) {
        const MemoryNeed memory = memory_need(wanted->cost);
        const bool is_remote = wanted->is_remote;
        lock.unlock();
        Pool::Slot slot(*pool_, Pool::Urgency::guess);
        if (is_remote) {
            slot.send_away();
        }
        slot.take(memory, cancel);
        lock.lock();
        GuessQueue::Guess* const guess = cancel.is_requested() ? nullptr : guesses_.next();
        if (guess != nullptr && guess->is_remote == is_remote &&
            guess->cost.memory <= memory.bytes) {
            const std::shared_ptr<SpeculativeRun> run = guesses_.start(*guess, slot);
            add_worker();
            lock.unlock();
            run->perform(*runner_, *results_, *log_);
            lock.lock();
            guesses_.note_finished(*run);
        }
    }
} catch (const std::exception&) {
    // Cancelled, or unable to guess; either way the real jobs do the rest.
    if (!lock.owns_lock()) {
        lock.lock();
    }
}

}  // namespace pyext::exec
