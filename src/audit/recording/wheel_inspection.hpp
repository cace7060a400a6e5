#pragma once

#include <cstdint>
#include <string>

#include "audit/recording/message.hpp"

namespace pyext::audit {

/// Loads what `inspect_wheel` needs, which can overlap the build.
void prepare_inspection();

/// Sends a `member` message for each of these, with its word: code that Python runs as it starts
/// ("startup"); another .pth text file ("pth"); a copy of a binary that has been in `tree` since
/// before `start_ns` ("shipped binary"); any other binary ("binary"). A binary's rpath follows
/// its word. Also sends the name and version. The wheel is not trusted, so call this only inside
/// the sandbox.
void inspect_wheel(const std::string& wheel, const std::string& tree, std::int64_t start_ns,
                   const Send& send);

}  // namespace pyext::audit
