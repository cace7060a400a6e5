#include "exec/cache/result_cache.hpp"

#include "store/local_store.hpp"

namespace pyext::exec {

InputSnapshot ResultCache::snapshot(std::shared_ptr<const Context> context, Redirects redirects) {
    return {std::move(context), digests_, std::move(redirects)};
}

Lookup ResultCache::find(const std::string& key, InputSnapshot& snapshot) const {
    const bool is_forced = snapshot.context().options.force;
    Lookup found{.why = {is_forced ? Reason::forced : Reason::cache_off}};
    if (cache_ != nullptr && !is_forced) {
        found = find_entry(*cache_, key, snapshot);
    }
    if (const auto folder = folder_->path_if_made(); folder && !found.result) {
        store::LocalStore this_build(*folder);
        if (Lookup nearby = find_entry(this_build, key, snapshot); nearby.result) {
            return nearby;
        }
    }
    return found;
}

Why ResultCache::keep(const std::string& key, Result& result, Reach reach,
                      const InputSnapshot& snapshot) {
    const Context& context = snapshot.context();
    const bool is_for_cache = cache_ != nullptr && reach != Reach::this_build;
    const bool is_cached = is_for_cache && put_entry(*cache_, key, result, snapshot.prefixes());
    if (reach != Reach::later_builds && (!is_cached || context.options.force)) {
        store::LocalStore this_build(folder_->path(context));
        put_entry(this_build, key, result, snapshot.prefixes());
    }
    return is_for_cache && !is_cached ? Why{Reason::cache_unwritable} : Why{};
}

Why ResultCache::keep(const std::string& key, TracedRun& run, Reach reach,
                      const InputSnapshot& snapshot) {
    if (run.doubt) {
        return run.doubt;
    }
    if (!run.is_remote) {
        return keep(key, run.result, reach, snapshot);
    }
    // Nothing is known of the compiler at the other end.
    if (reach != Reach::later_builds) {
        keep(key, run.result, Reach::this_build, snapshot);
    }
    return {Reason::launcher};
}

void ResultCache::note_work_ahead(const std::string& key, WorkAhead work) {
    const std::scoped_lock lock(lock_);
    work_ahead_[key] = std::move(work);
}

std::optional<WorkAhead> ResultCache::take_work_ahead(const std::string& key) {
    const std::scoped_lock lock(lock_);
    auto entry = work_ahead_.extract(key);
    return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

}  // namespace pyext::exec
