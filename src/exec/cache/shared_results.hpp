#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "exec/cache/entries.hpp"
#include "store/shared_store.hpp"

namespace pyext::exec {

/// Results in a shared store. Thread-safe.
class SharedResults {
public:
    explicit SharedResults(std::shared_ptr<store::SharedStore> store) : store_(std::move(store)) {}

    /// The first of the store's results for `key` that `check` passes, with its outputs put into
    /// `folder`. A miss has no reason if the store has never seen `key`.
    [[nodiscard]] Lookup find(const std::string& key, InputSnapshot& snapshot,
                              const ResultCheck& check, const std::function<std::string()>& folder);

    /// Whether a result in the local cache is this machine's own, or would be accepted from the
    /// store today.
    [[nodiscard]] bool trusts(const Result& result) const;

    enum class Age : std::uint8_t { just_made, from_local_cache };
    /// The build uses `result`, whose outputs are stored. Only this machine's own is uploaded, so
    /// that nobody signs what another has made.
    void offer(const std::string& key, const Result& result, Age age, const PrefixMap& prefixes);

private:
    [[nodiscard]] Why fetch_outputs(Result& result, const store::SharedEntry& entry,
                                    const std::string& folder) const;

    std::shared_ptr<store::SharedStore> store_;
    std::mutex lock_;
    std::set<std::string> offered_;
};

}  // namespace pyext::exec
