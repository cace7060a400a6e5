#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "exec/cache/build_log.hpp"
#include "exec/cache/entries.hpp"
#include "exec/cache/shared_cache.hpp"
#include "exec/command_runner.hpp"
#include "exec/shared_folder.hpp"

namespace pyext::exec {

/// Where results are found and kept: the cache, the shared cache behind it, and for those that this
/// build will ask for but the cache cannot hold, a store in the build's folder. Thread-safe.
class ResultCache {
public:
    /// Who may use a result.
    enum class Reach : std::uint8_t { later_builds, this_build, both };
    /// Whether it is of use on another machine.
    enum class Scope : std::uint8_t { any_machine, this_machine };

    /// `cache` is null if it is off.
    ResultCache(store::Store* cache, SharedFolder& folder)
        : cache_(cache), folder_(&folder), digests_(cache) {}

    [[nodiscard]] bool outlasts_the_build() const { return cache_ != nullptr; }

    [[nodiscard]] SharedCache& shared() { return shared_; }

    [[nodiscard]] InputSnapshot snapshot(std::shared_ptr<const Context> context,
                                         Redirects redirects = {});

    [[nodiscard]] toolchain::ProgramKind kind_of(const std::string& executable) {
        return digests_.kind_of(executable);
    }

    /// A miss has no reason if the cache has never seen `key`.
    [[nodiscard]] Lookup find(const std::string& key, InputSnapshot& snapshot,
                              Scope scope = Scope::any_machine);
    /// The same for a command, whose result may have been made for another Python.
    [[nodiscard]] Lookup find(const Key& key, InputSnapshot& snapshot);
    /// Gives the reason if later builds were to have it and will not. Where it is stored, the
    /// outputs of `result` name the stored copies.
    Why keep(const std::string& key, Result& result, Reach reach, const InputSnapshot& snapshot,
             Scope scope = Scope::any_machine);
    /// The same for a command's successful run, as far as its result is beyond doubt.
    Why keep(const Key& key, TracedRun& run, Reach reach, const InputSnapshot& snapshot);

    /// A result that this build has made ahead is reported as made, not as reused. One that it
    /// has fetched is noted here too.
    void note_work_ahead(const std::string& key, WorkAhead work);
    [[nodiscard]] std::optional<WorkAhead> take_work_ahead(const std::string& key);

private:
    [[nodiscard]] Lookup find_here(const std::string& key, InputSnapshot& snapshot,
                                   const ResultCheck& check) const;
    /// `name` is that of the work ahead.
    [[nodiscard]] Lookup find_anywhere(const std::string& key, const std::string& name,
                                       InputSnapshot& snapshot, const ResultCheck& check);

    store::Store* cache_;
    SharedFolder* folder_;
    DigestCache digests_;
    SharedCache shared_;
    std::mutex lock_;
    std::map<std::string, WorkAhead> work_ahead_;
};

}  // namespace pyext::exec
