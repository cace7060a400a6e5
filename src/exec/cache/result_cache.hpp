#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "exec/cache/build_log.hpp"
#include "exec/cache/entries.hpp"
#include "exec/command_runner.hpp"
#include "exec/shared_folder.hpp"

namespace pyext::exec {

/// Where results are found and kept: the cache, and for those that this build will ask for but the
/// cache cannot hold, a store in the shared folder. Thread-safe.
class ResultCache {
public:
    /// Who may use a result.
    enum class Reach : std::uint8_t { later_builds, this_build, both };

    /// `cache` is null if it is off.
    ResultCache(store::Store* cache, SharedFolder& folder)
        : cache_(cache), folder_(&folder), digests_(cache) {}

    [[nodiscard]] bool outlasts_the_build() const { return cache_ != nullptr; }

    [[nodiscard]] InputSnapshot snapshot(std::shared_ptr<const Context> context,
                                         Redirects redirects = {});

    [[nodiscard]] toolchain::ProgramKind kind_of(const std::string& executable) {
        return digests_.kind_of(executable);
    }

    /// A miss has no reason if the cache has never seen `key`.
    [[nodiscard]] Lookup find(const std::string& key, InputSnapshot& snapshot) const;
    /// Gives the reason if later builds were to have it and will not. Where it is stored, the
    /// outputs of `result` name the stored copies.
    Why keep(const std::string& key, Result& result, Reach reach, const InputSnapshot& snapshot);
    /// The same for a successful run, as far as its result is beyond doubt.
    Why keep(const std::string& key, TracedRun& run, Reach reach, const InputSnapshot& snapshot);

    /// A result that this build has made ahead is reported as made, not as reused.
    void note_work_ahead(const std::string& key, WorkAhead work);
    [[nodiscard]] std::optional<WorkAhead> take_work_ahead(const std::string& key);

private:
    store::Store* cache_;
    SharedFolder* folder_;
    DigestCache digests_;
    std::mutex lock_;
    std::map<std::string, WorkAhead> work_ahead_;
};

}  // namespace pyext::exec
