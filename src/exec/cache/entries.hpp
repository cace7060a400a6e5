#pragma once

#include <functional>
#include <optional>
#include <string>

#include "exec/cache/result.hpp"
#include "store/store.hpp"

/// Results in a store. A key has one entry for each state of the inputs that was seen, and outputs
/// are kept apart, by digest. Whatever is missing or damaged is a miss.
namespace pyext::exec {

/// The outcome of a look-up: a result whose dependencies all hold, or why the newest one's do not.
struct Lookup {
    std::optional<Result> result{};
    Why why{};
};

/// Why a result does not fit; no reason if it does.
using ResultCheck = std::function<Why(const Result&)>;

/// Without a `check`, a result fits if its dependencies hold. Its outputs are present, but are
/// checked only as they are published.
[[nodiscard]] Lookup find_entry(store::Store& store, const std::string& key,
                                InputSnapshot& snapshot, const ResultCheck& check = {});

/// Tells a key's entries apart. Results with the same dependencies replace each other.
[[nodiscard]] std::string entry_name(const Result& result, const PrefixMap& prefixes);

/// On success the outputs of `result` name the stored copies.
bool put_entry(store::Store& store, const std::string& key, Result& result,
               const PrefixMap& prefixes);

}  // namespace pyext::exec
