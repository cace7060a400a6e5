#include "archive/member_source.hpp"

#include <algorithm>

namespace pyext::archive {
namespace {

constexpr std::int64_t latest_zip_time = 4'354'819'198;  // The end of 2107.

}  // namespace

MemberSource::MemberSource(ZipContext& context, std::uint64_t size, bool is_stored,
                           std::function<Piece()> next_piece)
    : ZipSource(context.failure),
      context_(&context),
      next_piece_(std::move(next_piece)),
      summary_{.size = size},
      is_stored_(is_stored) {}

zip_int64_t MemberSource::respond(zip_source_cmd_t command, void* data, zip_uint64_t length) {
    switch (command) {
        case ZIP_SOURCE_SUPPORTS:
            return ZIP_SOURCE_SUPPORTS_READABLE;
        case ZIP_SOURCE_STAT:
            describe(*static_cast<zip_stat_t*>(data));
            return sizeof(zip_stat_t);
        case ZIP_SOURCE_READ:
            return read(static_cast<char*>(data), length);
        case ZIP_SOURCE_OPEN:
        case ZIP_SOURCE_CLOSE:
            return 0;
        default:
            return -1;
    }
}

void MemberSource::describe(zip_stat_t& description) {
    if (!has_started_) {
        advance();
    }
    description.valid = ZIP_STAT_SIZE | ZIP_STAT_COMP_METHOD | ZIP_STAT_MTIME;
    description.size = summary_.size;
    description.comp_method = is_stored_ ? ZIP_CM_STORE : ZIP_CM_DEFLATE;
    description.mtime = std::clamp(context_->options.time, earliest_archive_time, latest_zip_time);
    if (piece_.is_last) {
        description.valid |= ZIP_STAT_CRC;
        description.crc = summary_.crc;
    }
}

zip_int64_t MemberSource::read(char* buffer, std::size_t length) {
    if (unread_.empty() && !piece_.is_last) {
        advance();
    }
    const std::size_t count = unread_.copy(buffer, length);
    unread_.remove_prefix(count);
    if (unread_.empty()) {
        // libzip keeps every source until the archive is closed.
        unread_ = {};
        std::string().swap(piece_.stored);
    }
    return static_cast<zip_int64_t>(count);
}

void MemberSource::advance() {
    if (context_->options.checkpoint) {
        context_->options.checkpoint();
    }
    has_started_ = true;
    piece_ = next_piece_();
    unread_ = piece_.stored;
    if (piece_.summary) {
        summary_ = *piece_.summary;
    } else {
        add_to_summary(is_stored_ ? piece_.stored : piece_.plain);
        std::string().swap(piece_.plain);
    }
    if (piece_.is_last) {
        context_->summaries.push_back(summary_);
    }
}

void MemberSource::add_to_summary(std::string_view plain) {
    if (!hash_) {
        hash_.emplace();
    }
    hash_->update(plain);
    summary_.crc = crc32(summary_.crc, plain);
    if (piece_.is_last) {
        summary_.digest = hash_->finish();
    }
}

}  // namespace pyext::archive
