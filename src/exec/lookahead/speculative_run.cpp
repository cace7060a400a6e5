#include "exec/lookahead/speculative_run.hpp"

#include <utility>

namespace pyext::exec {

Flight::Flight(Recipe recipe, StandIns stand_ins, Pool::Slot& slot)
    : recipe_(std::move(recipe)),
      context_(recipe_->action.context),
      stand_ins_(std::move(stand_ins)),
      slot_(&slot) {}

Flight::Outcome Flight::attempt(Workshop& workshop) {
    const Recipe& recipe = *recipe_;
    Survey survey = workshop.results.survey(context_, stand_ins_);
    const Key key(recipe, survey);
    Outcome outcome;
    Found found = workshop.results.find(recipe, key, survey);
    if (found.result && !found.result->outputs.empty()) {
        outcome.output_file = found.result->outputs.front().file;
        return outcome;
    }
    Step step = Step::of(recipe);
    step.why = std::move(found.why);
    const auto run = workshop.make(recipe, key, survey, Results::Reach::both, step, cancel_,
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

void Flight::fly(Workshop& workshop) {
    Outcome outcome;
    try {
        outcome = attempt(workshop);
    } catch (const std::exception&) {
        outcome.problem = {Reason::guess_failed};
    }
    const std::scoped_lock lock(lock_);
    std::exchange(slot_, nullptr)->release();
    run_.reset();
    recipe_.reset();
    outcome_ = std::move(outcome);
    has_landed_ = true;
    landing_.notify_all();
}

void Flight::claim() {
    const std::scoped_lock lock(lock_);
    is_claimed_ = true;
    if (slot_ != nullptr) {
        slot_->promote();
    }
}

Flight::Outcome Flight::await(Workshop& workshop, Survey& real, Cancel& cancel) {
    std::unique_lock lock(lock_);
    if (run_) {
        Survey now = workshop.results.survey(context_, stand_ins_);
        const bool have_variables_changed =
            now.establish(FactKind::environment) != real.establish(FactKind::environment);
        if (Why outdated = run_->first_outdated(now, have_variables_changed)) {
            cancel_.request();
            return {.problem = {Reason::outdated, std::move(outdated.detail)}};
        }
    }
    while (!landing_.wait_for(lock, cancel_tick, [this] { return has_landed(); })) {
        lock.unlock();
        cancel.check();
        lock.lock();
    }
    return outcome_;
}

}  // namespace pyext::exec
