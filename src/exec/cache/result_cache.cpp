#include "exec/cache/result_cache.hpp"

#include "exec/cache/python_folders.hpp"
#include "store/local_store.hpp"

namespace pyext::exec {

InputSnapshot ResultCache::snapshot(std::shared_ptr<const Context> context, Redirects redirects) {
    return {std::move(context), digests_, std::move(redirects)};
}

Lookup ResultCache::find(const std::string& key, InputSnapshot& snapshot, Scope scope) {
    const auto check = [&](const Result& result) { return first_misfit(result, {}, snapshot); };
    return scope == Scope::this_machine ? find_here(key, snapshot, check)
                                        : find_anywhere(key, key, snapshot, check);
}

Lookup ResultCache::find(const Key& key, InputSnapshot& snapshot) {
    return find_anywhere(key.address, key.digest, snapshot, [&](const Result& result) {
        return first_misfit(result, key.python_folders, snapshot);
    });
}

Lookup ResultCache::find_anywhere(const std::string& key, const std::string& name,
                                  InputSnapshot& snapshot, const ResultCheck& check) {
    const std::shared_ptr<SharedResults> shared = shared_.results();
    if (!shared) {
        return find_here(key, snapshot, check);
    }
    Lookup here = find_here(key, snapshot, [&](const Result& result) {
        return shared->trusts(result) ? check(result) : Why{Reason::shared_unsigned};
    });
    if (here.result) {
        shared->offer(key, *here.result, SharedResults::Age::from_local_cache, snapshot.prefixes());
    }
    if (here.result || snapshot.context().options.force) {
        return here;
    }
    std::optional<os::TemporaryDirectory> downloads;
    Lookup found = shared->find(key, snapshot, check, [&] {
        return downloads.emplace(folder_->path(snapshot.context())).path();
    });
    if (!found.result) {
        return here.why ? here : found;
    }
    const std::string downloaded = found.result->outputs.front().file;
    keep(key, *found.result, Reach::both, snapshot, Scope::this_machine);
    if (found.result->outputs.front().file == downloaded) {
        return here;
    }
    note_work_ahead(name, {.why = {Reason::shared_hit}});
    return found;
}

Lookup ResultCache::find_here(const std::string& key, InputSnapshot& snapshot,
                              const ResultCheck& check) const {
    const bool is_forced = snapshot.context().options.force;
    Lookup found{.why = {is_forced ? Reason::forced : Reason::cache_off}};
    if (cache_ != nullptr && !is_forced) {
        found = find_entry(*cache_, key, snapshot, check);
    }
    if (const auto folder = folder_->path_if_made(); folder && !found.result) {
        store::LocalStore this_build(*folder);
        if (Lookup nearby = find_entry(this_build, key, snapshot, check); nearby.result) {
            return nearby;
        }
    }
    return found;
}

Why ResultCache::keep(const std::string& key, Result& result, Reach reach,
                      const InputSnapshot& snapshot, Scope scope) {
    const Context& context = snapshot.context();
    const bool is_for_cache = cache_ != nullptr && reach != Reach::this_build;
    const bool is_cached = is_for_cache && put_entry(*cache_, key, result, snapshot.prefixes());
    if (reach != Reach::later_builds && (!is_cached || context.options.force)) {
        store::LocalStore this_build(folder_->path(context));
        put_entry(this_build, key, result, snapshot.prefixes());
    }
    if (const auto shared = shared_.results();
        shared && scope == Scope::any_machine && reach != Reach::this_build) {
        shared->offer(key, result, SharedResults::Age::just_made, snapshot.prefixes());
    }
    return is_for_cache && !is_cached ? Why{Reason::cache_unwritable} : Why{};
}

Why ResultCache::keep(const Key& key, TracedRun& run, Reach reach, const InputSnapshot& snapshot) {
    if (run.doubt) {
        return run.doubt;
    }
    InputSnapshot now = snapshot.renewed();
    note_python_folders(run.result, key.python_folders, now);
    return keep(key.address, run.result, reach, snapshot);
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
