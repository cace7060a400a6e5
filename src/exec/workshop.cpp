#include "exec/workshop.hpp"

#include "os/path.hpp"

namespace pyext::exec {

std::shared_ptr<PrivateRun> Workshop::make(
    const ParsedCommand& command, const Key& key, const InputSnapshot& snapshot,
    ResultCache::Reach reach, Step& step, Cancel& cancel,
    const std::function<void(std::shared_ptr<PrivateRun>)>& on_start) {
    const auto header = command.opening.empty() ? std::nullopt : headers.obtain(command, cancel);
    const std::string parent =
        folder.path_if_made().value_or(command.context().temporary_directory());
    const auto run = std::make_shared<PrivateRun>(command, parent, snapshot.redirects());
    if (header) {
        run->use_header(*header);
    }
    if (on_start) {
        on_start(run);
    }
    step.start = monotonic_seconds();
    run->run(key, snapshot, cancel);
    step.seconds = run->ended.seconds;
    if (run->ended.status != 0) {
        return run;
    }
    step.not_kept = run->doubt;
    // Nothing is known of the compiler at the other end.
    if (!run->doubt && run->is_remote) {
        step.not_kept = {Reason::launcher};
        if (reach != ResultCache::Reach::later_builds) {
            results.keep(key.digest, run->result, ResultCache::Reach::this_build, snapshot);
        }
    } else if (!run->doubt) {
        step.not_kept = results.keep(key.digest, run->result, reach, snapshot);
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
