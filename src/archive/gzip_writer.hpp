#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "os/descriptor.hpp"

namespace pyext::archive {

/// Writes one gzip member, with no name or time in its header, compressing on all cores. Several
/// members would be simpler, but streaming readers such as Python's `tarfile` stop after the first.
class GzipWriter {
public:
    /// With no level, the bytes are written as they are. `file` must outlive the writer.
    GzipWriter(const os::Descriptor& file, std::optional<int> level);

    void write(std::string_view bytes);
    void finish();
    [[nodiscard]] std::uint64_t bytes_taken() const { return taken_; }

private:
    const os::Descriptor& file_;
    std::optional<int> level_;
    std::string waiting_;
    std::uint64_t taken_ = 0;
    std::uint32_t crc_ = 0;
};

}  // namespace pyext::archive
