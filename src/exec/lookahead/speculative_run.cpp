#include "exec/lookahead/speculative_run.hpp"

#include <utility>

namespace pyext::exec {

SpeculativeRun::SpeculativeRun(ParsedCommand command, Redirects redirects, Pool::Slot& slot,
                               Unchanged unchanged)
    : command_(std::move(command)),
      context_(command_->action.context),
      redirects_(std::move(redirects)),
      unchanged_(unchanged),
      slot_(&slot) {}

SpeculativeRun::Outcome SpeculativeRun::attempt(CommandRunner& runner, ResultCache& results,
                                                const BuildLog& log) {
    const ParsedCommand& command = *command_;
    InputSnapshot snapshot = results.snapshot(context_, redirects_);
    const Key key(command, snapshot);
    if (unchanged_ == Unchanged::presumed_cached && !context_->options.force &&
        log.explain_miss(command, key).reason == Reason::not_in_cache) {
        return {.problem = {Reason::not_started}};
    }
    const Lookup found = results.find(key, snapshot);
    if (found.result && !found.result->outputs.empty()) {
        return {.output_file = found.result->outputs.front().file, .key = key.digest};
    }
    WorkAhead work{.why = found.why ? found.why : log.explain_miss(command, key)};
    const auto on_start = [this](OutdatedCheck check) {
        const std::scoped_lock lock(lock_);
        first_outdated_ = std::move(check);
    };
    const auto is_real_work = [this] { return is_claimed(); };
    TracedRun run = runner.run_traced(
        {command, key, snapshot, on_start, memory_need(log.estimate(command)), is_real_work},
        cancel_);
    if (run.doubt) {
        return {.problem = run.doubt};
    }
    work.reused_parts = run.reused_parts;
    work.start = run.process.start;
    work.cost = {run.process.seconds, run.process.peak_memory};
    work.not_kept = results.keep(key, run, ResultCache::Reach::both, snapshot);
    results.note_work_ahead(key.digest, std::move(work));
    return {.output_file = run.result.outputs.front().file, .key = key.digest};
}

void SpeculativeRun::perform(CommandRunner& runner, ResultCache& results, const BuildLog& log) {
    Outcome outcome;
    try {
        outcome = attempt(runner, results, log);
    } catch (const std::exception&) {
        outcome.problem = {Reason::guess_failed};
    }
    const std::scoped_lock lock(lock_);
    std::exchange(slot_, nullptr)->release();
    first_outdated_ = nullptr;
    command_.reset();
    outcome_ = std::move(outcome);
    has_finished_ = true;
    finished_.notify_all();
}

void SpeculativeRun::claim() {
    const std::scoped_lock lock(lock_);
    is_claimed_ = true;
    if (slot_ != nullptr) {
        slot_->promote();
    }
}

SpeculativeRun::Outcome SpeculativeRun::await(ResultCache& results, Cancel& cancel) {
    std::unique_lock lock(lock_);
    if (first_outdated_) {
        InputSnapshot now = results.snapshot(context_, redirects_);
        if (Why outdated = first_outdated_(now)) {
            cancel_.request();
            return {.problem = {Reason::outdated, std::move(outdated.detail)}};
        }
    }
    while (!finished_.wait_for(lock, cancel_tick, [this] { return has_finished(); })) {
        lock.unlock();
        cancel.check();
        lock.lock();
    }
    return outcome_;
}

}  // namespace pyext::exec
