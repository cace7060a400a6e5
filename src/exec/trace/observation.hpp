#pragma once

#include <vector>

#include "exec/cache/key.hpp"
#include "exec/trace/file_accesses.hpp"

namespace pyext::exec {

struct Observation {
    std::vector<Dependency> dependencies{};
    /// Why the dependencies and the key together might not determine the result.
    Why doubt{};
};

/// Turns what a finished command did into dependencies. `snapshot` must be younger than its end.
[[nodiscard]] Observation observe(const FileAccesses& accesses, const ParsedCommand& command,
                                  const Key& key, InputSnapshot& snapshot);

}  // namespace pyext::exec
