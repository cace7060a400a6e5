#pragma once

#include <cstdint>
#include <string_view>

namespace pyext::os {

/// CRC-32 of a short record. It notices damage, not tampering.
[[nodiscard]] std::uint32_t checksum(std::string_view bytes);

}  // namespace pyext::os
