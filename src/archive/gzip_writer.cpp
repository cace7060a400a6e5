#include "archive/gzip_writer.hpp"

#include "archive/deflate.hpp"

namespace pyext::archive {
namespace {

using namespace std::string_view_literals;

/// The magic number, deflate, no flags, no time, no hint of the level, and an unknown system.
constexpr std::string_view gzip_heading = "\x1f\x8b\x08\0\0\0\0\0\0\xff"sv;

/// Enough to keep many cores busy. It is fixed, so that the output does not depend on their number.
constexpr std::size_t gzip_batch_size = 16 * piece_size;

std::string four_bytes_low_first(std::uint64_t value) {
    std::string bytes;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        bytes += static_cast<char>(value >> shift);
    }
    return bytes;
}

}  // namespace

GzipWriter::GzipWriter(const os::Descriptor& file, std::optional<int> level)
    : file_(file), level_(level) {
    waiting_.reserve(gzip_batch_size + piece_size);
    if (level_) {
        file_.write_all(gzip_heading);
    }
}

void GzipWriter::write(std::string_view bytes) {
    taken_ += bytes.size();
    waiting_ += bytes;
    while (waiting_.size() > gzip_batch_size) {
        const std::string_view batch = std::string_view(waiting_).substr(0, gzip_batch_size);
        if (level_) {
            crc_ = crc32(crc_, batch);
            file_.write_all(deflate_parallel(batch, *level_, Ending::open));
        } else {
            file_.write_all(batch);
        }
        waiting_.erase(0, gzip_batch_size);
    }
}

void GzipWriter::finish() {
    if (!level_) {
        file_.write_all(waiting_);
        return;
    }
    file_.write_all(deflate_parallel(waiting_, *level_, Ending::final));
    file_.write_all(four_bytes_low_first(crc32(crc_, waiting_)) + four_bytes_low_first(taken_));
}

}  // namespace pyext::archive
