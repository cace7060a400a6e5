#pragma once

#include <cstdint>
#include <string>

/// The framing of a POSIX pax archive, which the sdist standard asks for. It is written here so
/// that making an sdist needs no libarchive, whose output also varies with its version and the
/// locale.
namespace pyext::archive {

enum class TarType : char { file = '0', symlink = '2', folder = '5', extended = 'x' };

struct TarMember {
    std::string name{};
    TarType type = TarType::file;
    unsigned mode = 0755;
    std::uint64_t size = 0;
    std::int64_t time = 0;
    std::string link_target{};
    std::string user{};
    std::string group{};
    std::uint64_t user_id = 0;
    std::uint64_t group_id = 0;
};

/// What comes before a member's content, with an extended header for whatever does not fit.
[[nodiscard]] std::string tar_header(const TarMember& member);
/// What comes after `size` bytes of content.
[[nodiscard]] std::string tar_padding(std::uint64_t size);
/// What ends an archive that has `size` bytes so far.
[[nodiscard]] std::string tar_ending(std::uint64_t size);

}  // namespace pyext::archive
