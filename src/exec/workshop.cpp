#include "exec/workshop.hpp"

#include "os/path.hpp"

namespace pyext::exec {

std::shared_ptr<PrivateRun> Workshop::make(
    const Recipe& recipe, const Key& key, const Survey& survey, Results::Reach reach, Step& step,
    Cancel& cancel, const std::function<void(std::shared_ptr<PrivateRun>)>& on_start) {
    const auto header = recipe.opening.empty() ? std::nullopt : headers.obtain(recipe, cancel);
    const std::string parent =
        folder.path_if_made().value_or(recipe.context().temporary_directory());
    const auto run = std::make_shared<PrivateRun>(recipe, parent, survey.stand_ins());
    if (header) {
        run->use_header(*header);
    }
    if (on_start) {
        on_start(run);
    }
    step.start = monotonic_seconds();
    run->run(key, survey, cancel);
    step.seconds = run->ended.seconds;
    if (run->ended.status != 0) {
        return run;
    }
    step.not_kept = run->doubt;
    // Nothing is known of the compiler at the other end.
    if (!run->doubt && run->is_remote) {
        step.not_kept = {Reason::launcher};
        if (reach != Results::Reach::later_builds) {
            results.keep(key.digest, run->result, Results::Reach::this_build, survey);
        }
    } else if (!run->doubt) {
        step.not_kept = results.keep(key.digest, run->result, reach, survey);
    }
    return run;
}

void Workshop::note_work_ahead(const std::string& key, WorkAhead work) {
    const std::scoped_lock lock(lock_);
    work_ahead_[key] = std::move(work);
}

std::optional<Workshop::WorkAhead> Workshop::take_work_ahead(const std::string& key) {
    const std::scoped_lock lock(lock_);
    auto entry = work_ahead_.extract(key);
    return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

bool can_watch(const Context& context) {
    return !context.package_folder.empty() &&
           os::is_file(path::join(context.package_folder, logger_name));
}

}  // namespace pyext::exec
