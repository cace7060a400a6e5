#include "archive/zip_output.hpp"

#include <unistd.h>

#include "os/error.hpp"

namespace pyext::archive {
namespace {

constexpr std::size_t longest_tail = std::size_t{1} << 18U;

}  // namespace

ZipOutput::ZipOutput(const std::string& path, std::exception_ptr& failure)
    : ZipSource(failure), path_(path), pending_(path) {}

zip_int64_t ZipOutput::respond(zip_source_cmd_t command, void* data, zip_uint64_t length) {
    switch (command) {
        case ZIP_SOURCE_SUPPORTS:
            return ZIP_SOURCE_SUPPORTS_WRITABLE;
        case ZIP_SOURCE_WRITE:
            write({static_cast<const char*>(data), length});
            return static_cast<zip_int64_t>(length);
        case ZIP_SOURCE_SEEK_WRITE:
            seek(*static_cast<const zip_source_args_seek_t*>(data));
            return 0;
        case ZIP_SOURCE_TELL_WRITE:
            return static_cast<zip_int64_t>(position_);
        case ZIP_SOURCE_REMOVE:
            // What libzip does with an archive that has no members.
            write(std::string("PK\x05\x06").append(18, '\0'));
            [[fallthrough]];
        case ZIP_SOURCE_COMMIT_WRITE:
            flush();
            pending_.commit();
            return 0;
        default:
            return 0;  // As something to read, this is an empty file.
    }
}

void ZipOutput::write(std::string_view bytes) {
    put(position_, bytes);
    position_ += bytes.size();
    if (tail_.size() >= longest_tail) {
        flush();
    }
}

void ZipOutput::put(std::uint64_t offset, std::string_view bytes) {
    if (offset < tail_offset_) {
        const std::string_view earlier = bytes.substr(0, tail_offset_ - offset);
        put_on_disk(offset, earlier);
        bytes.remove_prefix(earlier.size());
        offset = tail_offset_;
    }
    tail_.replace(offset - tail_offset_, bytes.size(), bytes);
}

void ZipOutput::put_on_disk(std::uint64_t offset, std::string_view bytes) const {
    if (::lseek(pending_.file().get(), static_cast<off_t>(offset), SEEK_SET) < 0) {
        throw Error::system("cannot write", path_);
    }
    pending_.file().write_all(bytes);
}

void ZipOutput::flush() {
    put_on_disk(tail_offset_, tail_);
    tail_offset_ += tail_.size();
    tail_.clear();
}

void ZipOutput::seek(const zip_source_args_seek_t& target) {
    std::uint64_t base = 0;
    if (target.whence != SEEK_SET) {
        base = target.whence == SEEK_CUR ? position_ : tail_offset_ + tail_.size();
    }
    position_ = base + static_cast<std::uint64_t>(target.offset);
}

}  // namespace pyext::archive
