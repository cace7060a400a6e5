#include "exec/builder.hpp"

#include <unistd.h>

#include <algorithm>

#include "exec/progress/report_formats.hpp"
#include "exec/schedule/out_of_memory.hpp"
#include "exec/trace/input_journal.hpp"
#include "os/error.hpp"
#include "os/log.hpp"
#include "os/path.hpp"

namespace pyext::exec {
namespace {

/// A stored message may be from a build on a terminal.
std::string as_shown(std::string errors, const ParsedCommand& command) {
    const auto asks_for_colours = [](const std::string& word) {
        return word.starts_with("-f") && text::contains(word, "color");
    };
    if (!command.context().has_colours && std::ranges::none_of(command.argv, asks_for_colours)) {
        return without_colours(errors);
    }
    return errors;
}

}  // namespace

std::optional<Failure> Builder::perform(Job& job, InputSnapshot& snapshot,
                                        std::atomic<std::size_t>& waiting, Cancel& cancel) {
    progress_->show_start(job.command, waiting - 1 + look_ahead_->unclaimed());
    std::optional<Failure> failure;
    try {
        const ProcessResult ended = produce(job, snapshot, cancel);
        job.slot.release();
        os::write_fully(STDOUT_FILENO, ended.output);
        if (!ended.errors.empty()) {
            log::relay(as_shown(ended.errors, job.command));
        }
        if (ended.status != 0) {
            failure = job.describe_failure(ended);
            journal_failure(job.command);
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
    const Why problem = look_ahead_->await(job.claim, cancel);
    job.step = Step::of(job.command);
    job.step.why = obstacle_to_caching(job.command);
    const bool is_traceable = (job.command.is_compile() || job.command.is_link()) &&
                              !job.command.has_own_cache &&
                              runner_->can_trace(job.command.context());
    if (!is_traceable) {
        journal_inputs(job.command, {}, snapshot);
        return schedule(job, cancel, [&] { return runner_->run(job.command, cancel); });
    }
    const Key key(job.command, snapshot);
    const bool is_cacheable = !job.step.why;
    if (auto ended = is_cacheable ? reuse(job, key, snapshot) : std::nullopt) {
        return std::move(*ended);
    }
    if (auto ended = skip(job, key, snapshot)) {
        return std::move(*ended);
    }
    if (is_cacheable) {
        job.step.guess = look_ahead_->note_miss(job.claim, problem);
    }
    return schedule(job, cancel, [&] {
        auto ended = is_cacheable ? run_and_keep(job, key, snapshot, cancel) : std::nullopt;
        return ended ? std::move(*ended) : run_in_place(job, key, snapshot, cancel);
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
    const auto [result, why] = results_->find(key, snapshot);
    if (!result) {
        job.step.why = why ? why : log_->explain_miss(job.command, key);
        return std::nullopt;
    }
    if (!result->publish(job.command)) {
        job.step.why = {Reason::damaged_entry};
        return std::nullopt;
    }
    journal_inputs(job.command, result->dependencies, snapshot);
    const auto ahead = results_->take_work_ahead(key.digest);
    job.step.settle(ahead);
    log_->remember(job.command, key, ahead ? std::optional(ahead->cost) : std::nullopt);
    return ProcessResult{.output = result->output_text, .errors = result->error_text};
}

ProcessResult Builder::schedule(Job& job, Cancel& cancel,
                                const std::function<ProcessResult()>& attempt) {
    job.slot.take(memory_need(job.cost), cancel, [&] { look_ahead_->make_room_for(job.claim); });
    // Any other command may have had effects that must not happen twice.
    const bool can_repeat = job.command.is_compile() || job.command.is_link();
    ProcessResult ended =
        can_repeat ? retry_if_out_of_memory(*pool_, job.slot, job.step.label, cancel, attempt)
                   : attempt();
    if (job.step.guess.reason != Reason::adopted) {
        job.step.start = ended.start;
        job.step.seconds = ended.seconds;
    }
    return ended;
}

/// Nothing if the command must be run in place.
std::optional<ProcessResult> Builder::run_and_keep(Job& job, const Key& key,
                                                   InputSnapshot& snapshot, Cancel& cancel) {
    const bool uses_header = !job.command.opening.empty();
    if (!results_->outlasts_the_build() && !uses_header && !job.command.has_stages() &&
        !has_journal(job.command.context())) {
        return std::nullopt;
    }
    TracedRun run;
    try {
        run = runner_->run_traced({job.command, key, snapshot, {}, memory_need(job.cost)}, cancel);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::system) {
            throw;
        }
        job.step.not_kept = {Reason::untraced, error.what()};
        return std::nullopt;
    }
    if (run.process.status != 0) {
        const bool is_our_fault = text::contains(run.process.errors, "No space left on device");
        return is_our_fault ? std::nullopt : std::optional(run.process);
    }
    job.step.reused_parts = run.reused_parts;
    job.step.not_kept = results_->keep(key, run, ResultCache::Reach::later_builds, snapshot);
    if (!run.result.publish(job.command)) {
        return std::nullopt;
    }
    const bool is_unknown = !run.seen && run.doubt.reason == Reason::untraced;
    journal_inputs(
        job.command,
        is_unknown ? std::vector<Dependency>() : run.seen.value_or(run.result.dependencies),
        snapshot);
    log_->remember(job.command, key, Cost{run.process.seconds, run.process.peak_memory});
    const Reason reason = job.step.not_kept.reason;
    if (run.seen && (reason == Reason::clock || reason == Reason::untraced ||
                     reason == Reason::launcher || reason == Reason::unsupported ||
                     (reason == Reason::wrapper && job.command.invocation.is_nvcc))) {
        record_in_place(job, key, run.process, std::move(*run.seen), snapshot);
    }
    return run.process;
}

bool Builder::may_skip(const ParsedCommand& command) const {
    return command.context().depends && results_->outlasts_the_build();
}

/// What cannot be cached need still not run while its output is in place and up to date.
std::optional<ProcessResult> Builder::skip(Job& job, const Key& key, InputSnapshot& snapshot) {
    if (!may_skip(job.command) ||
        !os::exists(job.command.context().resolve(job.command.output()))) {
        return std::nullopt;
    }
    // An earlier command of this call may have written what this one reads.
    InputSnapshot now = snapshot.renewed();
    const auto record =
        results_->find(key.in_place(job.command, now), now, ResultCache::Scope::this_machine)
            .result;
    if (!record) {
        return std::nullopt;
    }
    journal_inputs(job.command, record->dependencies, now);
    job.step.settle(std::nullopt);
    job.step.why = {Reason::up_to_date};
    return ProcessResult{.output = record->output_text, .errors = record->error_text};
}

void Builder::record_in_place(const Job& job, const Key& key, const ProcessResult& ended,
                              std::vector<Dependency> seen, InputSnapshot& snapshot) {
    InputSnapshot now = snapshot.renewed();
    if (!may_skip(job.command) || Key(job.command, now).digest != key.digest) {
        return;
    }
    Result record{
        .dependencies = std::move(seen), .output_text = ended.output, .error_text = ended.errors};
    if (!record.dependencies
             .emplace_back(now.inspect(DependencyKind::content, job.command.output()))
             .value.empty()) {
        results_->keep(key.in_place(job.command, now), record, ResultCache::Reach::later_builds,
                       now);
    }
}

ProcessResult Builder::run_in_place(Job& job, const Key& key, InputSnapshot& snapshot,
                                    Cancel& cancel) {
    const ParsedCommand& command = job.command;
    if (!command.is_wrapper() && !may_skip(command) && !has_journal(command.context())) {
        return runner_->run(command, cancel);
    }
    InPlaceRun run;
    try {
        const auto on_unwrapped = [&](const Strings& argv) {
            look_ahead_->note_unwrapped(command, argv);
        };
        run = runner_->run_in_place(command, snapshot, memory_need(job.cost), on_unwrapped, cancel);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::system) {
            throw;
        }
        return runner_->run(command, cancel);
    }
    if (run.inner) {
        take_over(job, *run.inner);
    } else if (run.process.status == 0) {
        journal_inputs(command, run.seen.value_or(std::vector<Dependency>()), snapshot);
    }
    if (run.seen && (!run.inner || add_inner_dependencies(run, snapshot, command))) {
        record_in_place(job, key, run.process, std::move(*run.seen), snapshot);
    }
    return run.process;
}

/// nvcc takes so long that a wrapper of it is not started while its output is up to date. False if
/// the cache cannot tell what nvcc has read.
bool Builder::add_inner_dependencies(InPlaceRun& run, const InputSnapshot& snapshot,
                                     const ParsedCommand& wrapper) {
    ParsedCommand inner({run.inner_command, wrapper.action.context});
    inner.recognise([this](const std::string& file) { return results_->kind_of(file); });
    InputSnapshot now = snapshot.renewed();
    const Key key(inner, now);
    const auto result = results_->find(key, now).result;
    if (result) {
        std::ranges::copy(result->dependencies, std::back_inserter(*run.seen));
    }
    return result.has_value();
}

/// A wrapper's step is shown as that of the compiler that it has started.
void Builder::take_over(Job& job, const Step& inner) {
    const auto& guess = job.claim.run;
    job.step.why = inner.why;
    job.step.not_kept = inner.not_kept;
    job.step.reused_parts = inner.reused_parts;
    if (inner.is_reused) {
        job.step.settle(guess && guess->has_finished()
                            ? results_->take_work_ahead(guess->outcome().key)
                            : std::nullopt);
    } else if (guess) {
        job.step.guess = guess->has_finished() && guess->outcome().problem
                             ? guess->outcome().problem
                             : Why{Reason::outdated};
    }
}

}  // namespace pyext::exec
