#pragma once

#include <cstdint>
#include <string>

#include "os/sha256.hpp"

namespace pyext::archive {

struct ZipMember {
    std::string name;     ///< One that ends in a slash is a folder, and has no content.
    std::string file{};   ///< Where the content and the mode come from.
    std::string bytes{};  ///< The content, if there is no file.
};

/// What went into an archive, learnt from the one reading of a member.
struct MemberSummary {
    std::uint64_t size = 0;
    os::Digest digest{};
    std::uint32_t crc = 0;
};

}  // namespace pyext::archive
