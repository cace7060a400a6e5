#include "os/checksum.hpp"

#include <libdeflate.h>

namespace pyext::os {

std::uint32_t checksum(std::string_view bytes) {
    return ::libdeflate_crc32(0, bytes.data(), bytes.size());
}

}  // namespace pyext::os
