#include "archive/deflate.hpp"

#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>

#include "os/error.hpp"
#include "os/parallel.hpp"
#include "os/text.hpp"

namespace pyext::archive {
namespace {

libdeflate_compressor* compressor_for(int level) {
    thread_local std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> kept(
        nullptr, &libdeflate_free_compressor);
    thread_local int kept_level = 0;
    if (!kept || kept_level != level) {
        kept.reset(libdeflate_alloc_compressor(level));
        kept_level = level;
    }
    if (!kept) {
        throw std::bad_alloc();
    }
    return kept.get();
}

/// In bits from the start of the stream.
struct BlockSpan {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Blocks have no length field, so the only way to find one is to decode those before it.
BlockSpan find_last_block(std::string& stream) {
    // The meaning of `data_type` after `inflate(Z_BLOCK)`.
    constexpr unsigned unused_bits = 7;
    constexpr unsigned in_last_block = 64;
    constexpr unsigned at_boundary = 128;

    z_stream decoder{};
    if (inflateInit2(&decoder, -MAX_WBITS) != Z_OK) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, int (*)(z_stream*)> release(&decoder, &inflateEnd);
    decoder.next_in = reinterpret_cast<Bytef*>(stream.data());
    decoder.avail_in = static_cast<uInt>(stream.size());
    std::vector<Bytef> discarded(std::size_t{1} << 18U);
    BlockSpan block;
    while (true) {
        decoder.next_out = discarded.data();
        decoder.avail_out = static_cast<uInt>(discarded.size());
        if (inflate(&decoder, Z_BLOCK) != Z_OK) {
            throw Error(ErrorKind::internal, "libdeflate made a stream that zlib cannot read");
        }
        const auto state = static_cast<unsigned>(decoder.data_type);
        if ((state & at_boundary) != 0) {
            block.end = (decoder.total_in * 8) - (state & unused_bits);
            if ((state & in_last_block) != 0) {
                return block;
            }
            block.begin = block.end;
        }
    }
}

void clear_bits(char& byte, unsigned mask) {
    byte = static_cast<char>(static_cast<unsigned char>(byte) & ~mask);
}

/// libdeflate always ends its stream. Unmarking the last block and adding an empty stored one,
/// which ends on a byte boundary, gives what zlib's sync flush would, in half of zlib's time.
void leave_open(std::string& stream) {
    constexpr std::size_t block_header_bits = 3;
    constexpr auto empty_block_lengths = std::to_array({'\x00', '\x00', '\xff', '\xff'});

    const BlockSpan last = find_last_block(stream);
    clear_bits(stream[last.begin / 8], 1U << (last.begin % 8));
    stream.resize((last.end + block_header_bits + 7) / 8);
    clear_bits(stream[last.end / 8], 0xffU << (last.end % 8));
    stream.append(empty_block_lengths.data(), empty_block_lengths.size());
}

}  // namespace

std::string deflate_piece(std::string_view data, int level, Ending ending) {
    libdeflate_compressor* const compressor = compressor_for(level);
    std::string stream(libdeflate_deflate_compress_bound(compressor, data.size()), '\0');
    stream.resize(libdeflate_deflate_compress(compressor, data.data(), data.size(), stream.data(),
                                              stream.size()));
    if (ending == Ending::open) {
        leave_open(stream);
    }
    stream.shrink_to_fit();
    return stream;
}

std::string deflate_parallel(std::string_view data, int level, Ending ending) {
    Strings pieces(std::max<std::size_t>((data.size() + piece_size - 1) / piece_size, 1));
    os::parallel_for(pieces.size(), 1, [&](std::size_t index) {
        pieces[index] = deflate_piece(data.substr(index * piece_size, piece_size), level,
                                      index + 1 == pieces.size() ? ending : Ending::open);
    });
    return text::join(pieces, "");
}

std::uint32_t crc32(std::uint32_t seed, std::string_view data) {
    // Given a null pointer, libdeflate would start afresh.
    return data.empty() ? seed : libdeflate_crc32(seed, data.data(), data.size());
}

}  // namespace pyext::archive
