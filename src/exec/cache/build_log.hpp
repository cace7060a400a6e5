#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "exec/cache/key.hpp"
#include "store/store.hpp"

namespace pyext::exec {

class SharedCache;

/// What a job is expected to take.
struct Cost {
    double seconds = 0;
    std::uint64_t memory = 0;
    /// The memory is a cautious figure for one architecture of device code that has never run.
    bool is_provisional = false;
};

struct LastRun {
    Strings key_lines{};
    Cost cost{};
};

/// What each command was and cost when it last ran. That only orders jobs and explains misses.
/// Thread-safe.
class BuildLog {
public:
    /// Without a store, nothing is remembered.
    explicit BuildLog(store::Store* store, SharedCache* shared = nullptr)
        : store_(store), shared_(shared) {}

    /// From the command's last run if there was one, else from its source or its `redirect`.
    [[nodiscard]] Cost estimate(const ParsedCommand& command,
                                const std::string& redirect = {}) const;
    /// Why the cache has nothing under `key`.
    [[nodiscard]] Why explain_miss(const ParsedCommand& command, const Key& key) const;
    /// Without a `measured` cost, the last one stands.
    void remember(const ParsedCommand& command, const Key& key, std::optional<Cost> measured);

    /// For work that is no command. `name` is a digest.
    [[nodiscard]] std::optional<LastRun> last_run(const std::string& name) const;
    void remember(const std::string& name, const LastRun& run);

private:
    store::Store* store_;
    SharedCache* shared_;
    std::atomic<std::uint64_t> largest_memory_ = 0;
};

}  // namespace pyext::exec
