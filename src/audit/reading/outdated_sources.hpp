#pragma once

#include "audit/recording/message.hpp"

namespace pyext::audit {

/// Sends a `repair` or a `beyond_repair` for what a later Python, compiler or CMake will refuse in
/// the C and the CMake files below the current folder.
void read_outdated_sources(const Send& send);

}  // namespace pyext::audit
