#include "exec/lookahead/speculative_run.hpp"

#include <utility>

namespace pyext::exec {

SpeculativeRun::SpeculativeRun(ParsedCommand command, Redirects redirects, Pool::Slot& slot)
    : command_(std::move(command)),
      context_(command_->action.context),
      redirects_(std::move(redirects)),
      slot_(&slot) {}

SpeculativeRun::Outcome SpeculativeRun::attempt(Workshop& workshop) {
    const ParsedCommand& command = *command_;
    InputSnapshot snapshot = workshop.results.snapshot(context_, redirects_);
    const Key key(command, snapshot);
    Outcome outcome;
    Lookup found = workshop.results.find(command, key, snapshot);
    if (found.result && !found.result->outputs.empty()) {
        outcome.output_file = found.result->outputs.front().file;
        return outcome;
    }
    Step step = Step::of(command);
    step.why = std::move(found.why);
    const auto run = workshop.make(command, key, snapshot, ResultCache::Reach::both, step, cancel_,
                                   [this](std::shared_ptr<PrivateRun> started) {
                                       const std::scoped_lock lock(lock_);
                                       run_ = std::move(started);
                                   });
    outcome.problem = run->doubt;
    if (!run->doubt) {
        outcome.output_file = run->result.outputs.front().file;
        step.argv = {};
        workshop.note_work_ahead(key.digest,
                                 {std::move(step), {run->ended.seconds, run->ended.peak_memory}});
    }
    return outcome;
}

void SpeculativeRun::perform(Workshop& workshop) {
    Outcome outcome;
    try {
        outcome = attempt(workshop);
    } catch (const std::exception&) {
        outcome.problem = {Reason::guess_failed};
    }
    const std::scoped_lock lock(lock_);
    std::exchange(slot_, nullptr)->release();
    run_.reset();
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

SpeculativeRun::Outcome SpeculativeRun::await(Workshop& workshop, InputSnapshot& real,
                                              Cancel& cancel) {
    std::unique_lock lock(lock_);
    if (run_) {
        InputSnapshot now = workshop.results.snapshot(context_, redirects_);
        const bool have_variables_changed =
            now.inspect(DependencyKind::environment) != real.inspect(DependencyKind::environment);
        if (Why outdated = run_->first_outdated(now, have_variables_changed)) {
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
