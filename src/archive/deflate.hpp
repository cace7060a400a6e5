#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

/// Raw deflate streams, made in pieces so that one stream can use every core.
namespace pyext::archive {

/// libdeflate's lowest level that stays within 2% of zlib's default on source code.
inline constexpr int default_level = 5;
/// The same on machine code and DWARF.
inline constexpr int default_module_level = 4;
inline constexpr int highest_level = 12;

/// Where streams are cut. It is fixed, so that their bytes do not depend on the number of cores.
inline constexpr std::size_t piece_size = std::size_t{1} << 20U;

enum class Ending : std::uint8_t {
    open,   ///< Another piece follows directly.
    final,  ///< The stream ends here.
};

[[nodiscard]] std::string deflate_piece(std::string_view data, int level, Ending ending);

/// `data` of any size, on all cores.
[[nodiscard]] std::string deflate_parallel(std::string_view data, int level,
                                           Ending ending = Ending::final);

/// Continues the checksum `seed`, which starts as 0.
[[nodiscard]] std::uint32_t crc32(std::uint32_t seed, std::string_view data);

}  // namespace pyext::archive
