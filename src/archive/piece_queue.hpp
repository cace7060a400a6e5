#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "archive/zip_member.hpp"
#include "archive/zip_writer.hpp"

namespace pyext::archive {

/// Up to `piece_size` bytes of a member, ready to be written.
struct Piece {
    std::string stored;
    /// Set if this is the whole member. Otherwise whoever takes the pieces has to sum them up in
    /// order, from `plain`, or from `stored` if that is not compressed.
    std::optional<MemberSummary> summary;
    std::string plain;
    bool is_last = true;
};

/// `plain` as a whole member. Level 0 stores it.
[[nodiscard]] Piece make_whole_piece(std::string plain, int level);

/// Reads and compresses members on several threads, and hands out their pieces in order. The
/// threads stay a bounded way ahead of the taker, so memory does not grow with the archive.
class PieceQueue {
public:
    /// `members` must outlive the queue. The threads include the taker, which works while it waits.
    PieceQueue(const std::vector<ZipMember>& members, const std::vector<std::uint64_t>& sizes,
               const ZipOptions& options);
    PieceQueue(const PieceQueue&) = delete;
    PieceQueue& operator=(const PieceQueue&) = delete;
    ~PieceQueue();

    /// Every member has at least one piece. Throws what making the piece threw.
    [[nodiscard]] Piece take();

private:
    struct Slot {
        const ZipMember* member = nullptr;
        std::uint64_t offset = 0;
        std::size_t length = 0;
        bool is_last = true;
        bool is_of_module = false;
        bool is_done = false;
        Piece piece{};
        std::exception_ptr failure{};
    };

    [[nodiscard]] bool can_start() const;
    void make_next(std::unique_lock<std::mutex>& lock);
    void work();
    [[nodiscard]] static std::string read(const Slot& slot);
    [[nodiscard]] Piece make(const Slot& slot) const;

    int level_;
    int module_level_;
    store::Store* cache_;
    std::size_t window_;
    std::vector<Slot> slots_;
    std::mutex mutex_;
    std::condition_variable piece_done_;
    std::condition_variable room_made_;
    std::size_t started_ = 0;
    std::size_t taken_ = 0;
    std::size_t bytes_ahead_ = 0;
    bool is_stopping_ = false;
    std::vector<std::thread> workers_;
};

}  // namespace pyext::archive
