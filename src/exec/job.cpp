#include "exec/job.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

#include "exec/nested.hpp"
#include "os/error.hpp"
#include "os/log.hpp"
#include "os/path.hpp"

namespace pyext::exec {

Job::Job(Workshop& workshop, LookAhead& look_ahead, ParsedCommand command)
    : workshop_(&workshop),
      look_ahead_(&look_ahead),
      command_(std::move(command)),
      cost_(workshop.results.estimate(command_)),
      slot_(workshop.pool, Pool::Urgency::real) {}

Job::~Job() {
    if (claim_.run) {
        claim_.run->cancel();
    }
}

void Job::set_claim(Claim claim) {
    claim_ = std::move(claim);
    if (claim_.run) {
        slot_.release();
    }
}

/// A guess that is running needs no thread to wait for it until there is nothing else to do.
double Job::priority() const {
    return claim_.run && !claim_.run->has_finished() ? -1 : cost_.seconds;
}

Why Job::obstacle() const {
    if (command_.refusal) {
        return command_.refusal;
    }
    if (command_.has_own_cache) {
        return {Reason::launcher};
    }
    // The compiler has its own words for this.
    const std::string output = command_.context().resolve(command_.output());
    const os::FileType type = os::status(output).type;
    if (!os::is_directory(path::dirname(output)) ||
        (type != os::FileType::missing && type != os::FileType::regular)) {
        return {Reason::special_file, command_.output()};
    }
    return can_watch(command_.context()) ? Why{} : Why{Reason::untraced};
}

bool Job::publish(const Result& result) const {
    const Context& context = command_.context();
    if (result.outputs.size() != 1) {
        return false;
    }
    const Output& output = result.outputs.front();
    const std::string place = context.resolve(command_.output());
    // A module is always replaced: it may be in use, and its mode has to follow the umask.
    if ((output.is_executable || !output.refresh(place)) && !output.publish(place)) {
        return false;
    }
    if (!result.dependency_rules.empty()) {
        os::publish_file(context.resolve(command_.dependency_file()), result.dependency_rules);
    }
    return true;
}

std::optional<ProcessResult> Job::reuse(const Key& key, InputSnapshot& snapshot) {
    Lookup found = workshop_->results.find(command_, key, snapshot);
    if (!found.result || !publish(*found.result)) {
        step_.why = found.result ? Why{Reason::damaged_entry} : found.why;
        return std::nullopt;
    }
    const auto ahead = workshop_->take_work_ahead(key.digest);
    if (ahead) {
        step_.start = ahead->step.start;
        step_.seconds = ahead->step.seconds;
        step_.why = ahead->step.why;
        step_.not_kept = ahead->step.not_kept;
        step_.guess = {Reason::adopted};
    } else {
        step_.seconds = monotonic_seconds() - step_.start;
        step_.is_reused = true;
        step_.why = {Reason::cached};
        step_.guess = {};
    }
    workshop_->results.remember(command_, key, ahead ? std::optional(ahead->cost) : std::nullopt);
    return ProcessResult{.output = found.result->output_text, .errors = found.result->error_text};
}

/// Nothing if the command must be run in place after all.
std::optional<ProcessResult> Job::run_privately(const Key& key, const LinkSlots& slots,
                                                InputSnapshot& snapshot, Cancel& cancel) {
    std::shared_ptr<PrivateRun> run;
    try {
        run = workshop_->make(command_, key, snapshot, ResultCache::Reach::later_builds, step_,
                              cancel, [&](const auto& starting) { starting->use_slots(slots); });
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::system) {
            throw;
        }
        step_.not_kept = {Reason::untraced, error.what()};
        return std::nullopt;
    }
    if (run->ended.status != 0) {
        const std::string& errors = run->ended.errors;
        const bool is_our_fault = text::contains(errors, "No space left on device") ||
                                  (!command_.opening.empty() && text::contains(errors, "PCH"));
        return is_our_fault ? std::nullopt : std::optional(run->ended);
    }
    if (!publish(run->result)) {
        return std::nullopt;
    }
    workshop_->results.remember(command_, key, Cost{run->ended.seconds, run->ended.peak_memory});
    return run->ended;
}

ProcessResult Job::run(const std::optional<Key>& key, InputSnapshot& snapshot, Cancel& cancel) {
    const Context& context = command_.context();
    const LinkSlots slots(command_, workshop_->pool);
    if (key && (!context.options.cache_directory.empty() || !command_.opening.empty())) {
        if (auto ended = run_privately(*key, slots, snapshot, cancel)) {
            return std::move(*ended);
        }
    }
    os::Launch launch{command_.argv, context.directory, context.environment};
    offer_jobserver(launch, context, *workshop_);
    slots.offer_to(launch);
    step_.start = monotonic_seconds();
    ProcessResult ended = run_command(std::move(launch), command_, cancel);
    step_.seconds = ended.seconds;
    return ended;
}

ProcessResult Job::produce(InputSnapshot& snapshot, Cancel& cancel) {
    const Why problem =
        claim_.run ? claim_.run->await(*workshop_, snapshot, cancel).problem : claim_.why;
    step_ = Step::of(command_);
    step_.why = obstacle();
    step_.guess = step_.why ? Why{} : problem;
    std::optional<Key> key;
    if (!step_.why) {
        if (auto ended = reuse(key.emplace(command_, snapshot), snapshot)) {
            return std::move(*ended);
        }
        if (claim_.run) {
            step_.guess = problem ? problem : Why{Reason::outdated};
            if (step_.guess.reason == Reason::outdated || problem.reason == Reason::guess_failed) {
                look_ahead_->distrust();
            }
        }
    }
    // A predicted job may wait its turn among the guesses that were predicted with it, as long as
    // some real work goes on.
    const bool is_predicted = claim_.run || claim_.why.reason != Reason::not_predicted;
    slot_.take(cost_.memory, cancel, [&] {
        if (!is_predicted || !workshop_->pool.runs_real_work()) {
            look_ahead_->yield();
        }
    });
    ProcessResult ended = run(key, snapshot, cancel);
    if (was_killed(ended) && slot_.had_company() && step_.kind != "command") {
        log::warning(text::quoted(step_.label) +
                     " was killed, probably for lack of memory; trying again with fewer jobs");
        workshop_->pool.back_off();
        slot_.take_alone(cancel);
        ended = run(key, snapshot, cancel);
    }
    return ended;
}

Failure Job::describe(const ProcessResult& ended) const {
    std::string how = fmt::format("failed with exit code {}", ended.status);
    if (ended.status < 0) {
        how = fmt::format("was ended by signal {} ({})", -ended.status, ::strsignal(-ended.status));
    }
    std::string message = fmt::format("command {} {}:\n  {}", text::quoted(command_.argv.front()),
                                      how, text::display_command(command_.argv));
    if (was_killed(ended)) {
        message += fmt::format(
            "\nIt was killed, which usually means that the system ran out of memory ({} MB are "
            "free now). Allow the build more memory, run fewer jobs with -j, or lower the "
            "optimisation or debug level for {}.",
            available_memory() / 1'000'000, text::quoted(step_.label));
    }
    return {command_.action.argv, ended.status, std::move(message), was_killed(ended)};
}

std::optional<Failure> Job::perform(InputSnapshot& snapshot, std::atomic<std::size_t>& waiting,
                                    Cancel& cancel) {
    workshop_->report.show_start(command_, waiting - 1 + look_ahead_->unclaimed());
    std::optional<Failure> failure;
    try {
        const ProcessResult ended = produce(snapshot, cancel);
        slot_.release();
        os::write_fully(STDOUT_FILENO, ended.output);
        if (!ended.errors.empty()) {
            log::relay(ended.errors);
        }
        if (ended.status != 0) {
            failure = describe(ended);
        }
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::interrupted) {
            throw;
        }
        slot_.release();
        failure = {command_.action.argv, std::nullopt, error.what()};
    }
    step_.has_failed = failure.has_value();
    workshop_->report.add(std::move(step_), command_.context().options,
                          --waiting + look_ahead_->unclaimed());
    return failure;
}

}  // namespace pyext::exec
