#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "exec/cache/entries.hpp"
#include "exec/cache/key.hpp"
#include "exec/shared_folder.hpp"

namespace pyext::exec {

/// What a job is expected to take.
struct Cost {
    double seconds = 0;
    std::uint64_t memory = 0;
};

/// Where results are found and kept: the cache, and for those that this build will ask for but the
/// cache cannot hold, a store of the same kind in the shared folder. Thread-safe.
class ResultCache {
public:
    /// Who may use a result.
    enum class Reach : std::uint8_t { later_builds, this_build, both };

    explicit ResultCache(SharedFolder& folder) : folder_(&folder) {}

    [[nodiscard]] InputSnapshot snapshot(std::shared_ptr<const Context> context,
                                         Redirects redirects = {});

    [[nodiscard]] Lookup find(const std::string& key, InputSnapshot& snapshot) const;
    /// For a command, whose miss can be explained from its last run.
    [[nodiscard]] Lookup find(const ParsedCommand& command, const Key& key,
                              InputSnapshot& snapshot) const;

    /// Gives the reason if later builds were to have it and will not. Where it is stored, the
    /// outputs of `result` name the stored copies.
    Why keep(const std::string& key, Result& result, Reach reach, const InputSnapshot& snapshot);

    /// From the command's last run if there was one, else from its source or its `redirect`.
    [[nodiscard]] Cost estimate(const ParsedCommand& command,
                                const std::string& redirect = {}) const;
    /// Without a `measured` cost, the last one stands.
    void remember(const ParsedCommand& command, const Key& key, std::optional<Cost> measured);

private:
    SharedFolder* folder_;
    DigestCache digests_;
    std::atomic<std::uint64_t> largest_memory_ = 0;
};

}  // namespace pyext::exec
