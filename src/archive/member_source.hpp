#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "archive/libzip.hpp"
#include "archive/piece_queue.hpp"
#include "archive/zip_writer.hpp"

namespace pyext::archive {

/// What the members of one archive share. libzip reads them one at a time, in order.
struct ZipContext {
    const ZipOptions& options;
    std::exception_ptr& failure;
    std::vector<MemberSummary> summaries{};  ///< Of the members read so far.
};

/// Gives libzip a member that is already compressed. Told the method, it copies the bytes as they
/// are, and it asks for the checksum again once it has read them all.
class MemberSource : public ZipSource {
public:
    /// `size` matters only for a member of several pieces, where it decides on Zip64.
    MemberSource(ZipContext& context, std::uint64_t size, bool is_stored,
                 std::function<Piece()> next_piece);

protected:
    zip_int64_t respond(zip_source_cmd_t command, void* data, zip_uint64_t length) override;

private:
    void describe(zip_stat_t& description);
    zip_int64_t read(char* buffer, std::size_t length);
    void advance();
    void add_to_summary(std::string_view plain);

    ZipContext* context_;
    std::function<Piece()> next_piece_;
    Piece piece_;
    std::string_view unread_;
    MemberSummary summary_;
    std::optional<os::Sha256> hash_;
    bool is_stored_;
    bool has_started_ = false;
};

}  // namespace pyext::archive
