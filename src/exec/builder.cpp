#include "exec/builder.hpp"

#include <unistd.h>

#include "exec/schedule/out_of_memory.hpp"
#include "os/error.hpp"
#include "os/log.hpp"
#include "os/path.hpp"

namespace pyext::exec {

std::optional<Failure> Builder::perform(Job& job, InputSnapshot& snapshot,
                                        std::atomic<std::size_t>& waiting, Cancel& cancel) {
    progress_->show_start(job.command, waiting - 1 + look_ahead_->unclaimed());
    std::optional<Failure> failure;
    try {
        const ProcessResult ended = produce(job, snapshot, cancel);
        job.slot.release();
        os::write_fully(STDOUT_FILENO, ended.output);
        if (!ended.errors.empty()) {
            log::relay(ended.errors);
        }
        if (ended.status != 0) {
            failure = job.describe_failure(ended);
        }
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::interrupted) {
            throw;
        }
        job.slot.release();
        failure = {job.command.action.argv, std::nullopt, error.what()};
    }
    job.step.has_failed = failure.has_value();
    progress_->add(std::move(job.step), --waiting + look_ahead_->unclaimed());
    return failure;
}

ProcessResult Builder::produce(Job& job, InputSnapshot& snapshot, Cancel& cancel) {
    const Why problem = look_ahead_->await(job.claim, snapshot, cancel);
    job.step = Step::of(job.command);
    job.step.why = obstacle_to_caching(job.command);
    if (job.step.why) {
        return schedule(job, cancel, [&] { return runner_->run(job.command, cancel); });
    }
    const Key key(job.command, snapshot);
    if (auto ended = reuse(job, key, snapshot)) {
        return std::move(*ended);
    }
    job.step.guess = look_ahead_->note_miss(job.claim, problem);
    return schedule(job, cancel, [&] {
        auto ended = run_and_keep(job, key, snapshot, cancel);
        return ended ? std::move(*ended) : runner_->run(job.command, cancel);
    });
}

Why Builder::obstacle_to_caching(const ParsedCommand& command) const {
    if (command.refusal) {
        return command.refusal;
    }
    if (command.has_own_cache) {
        return {Reason::launcher};
    }
    // The compiler has its own words for this.
    const std::string output = command.context().resolve(command.output());
    const os::FileType type = os::status(output).type;
    if (!os::is_directory(path::dirname(output)) ||
        (type != os::FileType::missing && type != os::FileType::regular)) {
        return {Reason::special_file, command.output()};
    }
    return runner_->can_trace(command.context()) ? Why{} : Why{Reason::untraced};
}

std::optional<ProcessResult> Builder::reuse(Job& job, const Key& key, InputSnapshot& snapshot) {
    const auto [result, why] = results_->find(key.digest, snapshot);
    if (!result) {
        job.step.why = why ? why : log_->explain_miss(job.command, key);
        return std::nullopt;
    }
    if (!result->publish(job.command)) {
        job.step.why = {Reason::damaged_entry};
        return std::nullopt;
    }
    const auto ahead = results_->take_work_ahead(key.digest);
    job.step.settle(ahead);
    log_->remember(job.command, key, ahead ? std::optional(ahead->cost) : std::nullopt);
    return ProcessResult{.output = result->output_text, .errors = result->error_text};
}

ProcessResult Builder::schedule(Job& job, Cancel& cancel,
                                const std::function<ProcessResult()>& attempt) {
    job.slot.take(job.cost.memory, cancel, [&] { look_ahead_->make_room_for(job.claim); });
    // Any other command may have had effects that must not happen twice.
    const bool can_repeat = job.command.is_compile() || job.command.is_link();
    ProcessResult ended =
        can_repeat ? retry_if_out_of_memory(*pool_, job.slot, job.step.label, cancel, attempt)
                   : attempt();
    job.step.start = ended.start;
    job.step.seconds = ended.seconds;
    return ended;
}

/// Nothing if the command must be run in place.
std::optional<ProcessResult> Builder::run_and_keep(Job& job, const Key& key,
                                                   InputSnapshot& snapshot, Cancel& cancel) {
    const bool uses_header = !job.command.opening.empty();
    if (!results_->outlasts_the_build() && !uses_header) {
        return std::nullopt;
    }
    TracedRun run;
    try {
        run = runner_->run_traced({job.command, key, snapshot}, cancel);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::system) {
            throw;
        }
        job.step.not_kept = {Reason::untraced, error.what()};
        return std::nullopt;
    }
    if (run.process.status != 0) {
        const std::string& errors = run.process.errors;
        const bool is_our_fault = text::contains(errors, "No space left on device") ||
                                  (uses_header && text::contains(errors, "PCH"));
        return is_our_fault ? std::nullopt : std::optional(run.process);
    }
    job.step.not_kept = results_->keep(key.digest, run, ResultCache::Reach::later_builds, snapshot);
    if (!run.result.publish(job.command)) {
        return std::nullopt;
    }
    log_->remember(job.command, key, Cost{run.process.seconds, run.process.peak_memory});
    return run.process;
}

}  // namespace pyext::exec
