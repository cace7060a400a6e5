#pragma once

#include "release/options.hpp"
#include "release/summary.hpp"

/// `pyext release`: an sdist, and from that a portable, tested wheel for each Python and processor.
namespace pyext::release {

/// Writes to the options' folders only if all has passed. Throws for what keeps it from building
/// any wheel. Call it with no other threads.
[[nodiscard]] Summary release(const Options& options);

}  // namespace pyext::release
