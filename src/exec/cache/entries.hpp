#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "exec/cache/result.hpp"
#include "store/local_store.hpp"

namespace pyext::exec {

/// The outcome of a look-up: a result whose dependencies all hold, or why the newest one does not.
struct Lookup {
    std::optional<Result> result{};
    Why why{};
};

/// What a command was and cost when it last ran. It only orders jobs and explains misses.
struct LastRun {
    Strings key_lines{};
    double seconds = 0;
    std::uint64_t peak_memory = 0;
};

/// ResultCache by key. A key has one entry for each state of the inputs that was seen, and outputs
/// are kept apart, by digest. Nothing here throws: whatever is missing or damaged is a miss.
class Store {
public:
    explicit Store(StoreFiles files) : files_(std::move(files)) {}
    /// The cache that `options` names, if it is on.
    [[nodiscard]] static std::optional<Store> cache(const Options& options);

    /// The outputs of the result are present, but are checked only as they are published.
    [[nodiscard]] Lookup find(const std::string& key, InputSnapshot& snapshot) const;
    /// On success the outputs of `result` name the stored copies.
    bool put(const std::string& key, Result& result, const PrefixMap& prefixes) const;

    [[nodiscard]] std::optional<LastRun> last_run(const std::string& name) const;
    void remember(const std::string& name, const LastRun& run) const;

    [[nodiscard]] const StoreFiles& files() const { return files_; }

private:
    StoreFiles files_;
};

}  // namespace pyext::exec
