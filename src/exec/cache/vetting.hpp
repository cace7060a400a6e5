#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "exec/cache/result.hpp"
#include "store/shared_store.hpp"

namespace pyext::exec {

/// The result in another machine's `entry` for `key`, with messages that are safe for a terminal.
/// Nothing if it is damaged, or has anything that no compile gives: a rule that make would run, or
/// a dependency that could take for ever to check.
[[nodiscard]] std::optional<Result> vet_entry(const std::string& key,
                                              const store::SharedEntry& entry,
                                              InputSnapshot& snapshot);

/// Whether make and ninja can read nothing but `target: files` in `rules`.
[[nodiscard]] bool are_plain_rules(std::string_view rules);

}  // namespace pyext::exec
