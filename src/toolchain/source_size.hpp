#pragma once

#include <cstdint>
#include <string>

namespace pyext::toolchain {

/// How much code compiling `source` means, in bytes: its own size and, if it is short, that of the
/// sources beside it that it includes. A stub that includes a long source is common, and started
/// last it would leave the other cores idle. A header counts only if it is included again and
/// again, which is how C makes templates. A missing file is 0.
[[nodiscard]] std::uint64_t source_size(const std::string& source);

}  // namespace pyext::toolchain
