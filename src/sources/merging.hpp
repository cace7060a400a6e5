#pragma once

#include "sources/targets.hpp"

namespace pyext::sources {

/// Each thing that `listed` names, once and in order. A range of versions gives way to what the
/// other lines and the `constraints` say about its package, and any version to a URL or a path.
[[nodiscard]] Targets merged(Targets listed, const Targets& constraints);

}  // namespace pyext::sources
