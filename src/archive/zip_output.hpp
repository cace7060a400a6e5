#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "archive/libzip.hpp"
#include "os/temporary.hpp"

namespace pyext::archive {

/// The file that libzip writes to. It appears under its name when libzip commits it.
///
/// libzip goes back to every member's header after writing its data. The end of the file is kept in
/// memory, so that this costs no system call.
class ZipOutput : public ZipSource {
public:
    ZipOutput(const std::string& path, std::exception_ptr& failure);

protected:
    zip_int64_t respond(zip_source_cmd_t command, void* data, zip_uint64_t length) override;

private:
    void write(std::string_view bytes);
    void put(std::uint64_t offset, std::string_view bytes);
    void put_on_disk(std::uint64_t offset, std::string_view bytes) const;
    void flush();
    void seek(const zip_source_args_seek_t& target);

    std::string path_;
    os::PendingFile pending_;
    std::string tail_;
    std::uint64_t tail_offset_ = 0;
    std::uint64_t position_ = 0;
};

}  // namespace pyext::archive
