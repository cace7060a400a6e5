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

/// The digest of each file that is in the key, and so need be no dependency.
using NamedInputs = std::map<std::string, std::string>;

/// Turns what a finished command did into dependencies. `snapshot` must be younger than its end.
[[nodiscard]] Observation observe(const FileAccesses& accesses, const ParsedCommand& command,
                                  const NamedInputs& inputs, InputSnapshot& snapshot);

}  // namespace pyext::exec
