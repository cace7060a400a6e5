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

/// Turns what a finished command did into dependencies. `snapshot` must be younger than the
/// command's end. Paths that start with one of `own_paths` are pyext's own, and no inputs.
[[nodiscard]] Observation observe(FileAccesses accesses, const ParsedCommand& command,
                                  const Key& key, const Strings& own_paths,
                                  InputSnapshot& snapshot);

}  // namespace pyext::exec
