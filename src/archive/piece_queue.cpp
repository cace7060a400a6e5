#include "archive/piece_queue.hpp"

#include <unistd.h>

#include <algorithm>
#include <numeric>
#include <system_error>

#include "archive/deflate.hpp"
#include "archive/module_pieces.hpp"
#include "os/descriptor.hpp"
#include "os/error.hpp"
#include "os/threads.hpp"

namespace pyext::archive {
namespace {

/// Of input. With its compressed copies, that is at most twice as much memory.
constexpr std::size_t most_bytes_ahead = 64 * piece_size;
constexpr std::size_t bytes_ahead_per_thread = 2 * piece_size;
constexpr std::size_t bytes_worth_a_thread = std::size_t{64} << 10U;

}  // namespace

Piece make_whole_piece(std::string plain, int level) {
    const MemberSummary summary{plain.size(), os::sha256(plain), crc32(0, plain)};
    return {level == 0 ? std::move(plain) : deflate_piece(plain, level, Ending::final), summary};
}

PieceQueue::PieceQueue(const std::vector<ZipMember>& members,
                       const std::vector<std::uint64_t>& sizes, const ZipOptions& options)
    : level_(options.level),
      module_level_(options.module_level),
      cache_(options.cache),
      window_(std::min(most_bytes_ahead, std::max(options.threads, 1U) * bytes_ahead_per_thread)) {
    slots_.reserve(members.size());
    for (std::size_t index = 0; index < members.size(); ++index) {
        const bool is_module = is_module_worth_keeping(members[index].name, sizes[index]);
        std::uint64_t offset = 0;
        for (; sizes[index] - offset > piece_size; offset += piece_size) {
            slots_.push_back({&members[index], offset, piece_size, false, is_module});
        }
        slots_.push_back({&members[index], offset, sizes[index] - offset, true, is_module});
    }
    const std::uint64_t total = std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
    while (workers_.size() + 1 <
           std::min<std::uint64_t>(options.threads, total / bytes_worth_a_thread)) {
        try {
            workers_.push_back(os::start_thread([this] { work(); }));
        } catch (const std::system_error&) {
            break;  // At the process limit, the taker does the work.
        }
    }
}

PieceQueue::~PieceQueue() {
    {
        const std::scoped_lock lock(mutex_);
        is_stopping_ = true;
    }
    room_made_.notify_all();
    for (std::thread& worker : workers_) {
        worker.join();
    }
}

Piece PieceQueue::take() {
    std::unique_lock lock(mutex_);
    Slot& slot = slots_.at(taken_++);
    while (!slot.is_done) {
        if (can_start()) {
            make_next(lock);
        } else {
            piece_done_.wait(lock);
        }
    }
    bytes_ahead_ -= slot.length;
    room_made_.notify_one();
    if (slot.failure) {
        std::rethrow_exception(slot.failure);
    }
    return std::move(slot.piece);
}

bool PieceQueue::can_start() const { return started_ < slots_.size() && bytes_ahead_ < window_; }

void PieceQueue::make_next(std::unique_lock<std::mutex>& lock) {
    Slot& slot = slots_[started_++];
    bytes_ahead_ += slot.length;
    lock.unlock();
    try {
        slot.piece = make(slot);
    } catch (...) {
        slot.failure = std::current_exception();
    }
    lock.lock();
    slot.is_done = true;
    piece_done_.notify_one();
}

void PieceQueue::work() {
    std::unique_lock lock(mutex_);
    while (!is_stopping_ && started_ < slots_.size()) {
        if (can_start()) {
            make_next(lock);
        } else {
            room_made_.wait(lock);
        }
    }
}

std::string PieceQueue::read(const Slot& slot) {
    const std::string& name = slot.member->file;
    if (name.empty() || slot.member->name.ends_with('/')) {
        return slot.member->bytes.substr(slot.offset, slot.length);
    }
    const auto file = os::Descriptor::open_to_scan(name);
    if (!file.is_open()) {
        throw Error::system("cannot read", name);
    }
    // Asking for one byte too many shows whether the file has grown.
    std::string bytes(slot.length + (slot.is_last ? 1 : 0), '\0');
    std::size_t filled = 0;
    while (filled < slot.length) {
        const ssize_t count = ::pread(file.get(), bytes.data() + filled, bytes.size() - filled,
                                      static_cast<off_t>(slot.offset + filled));
        if (count < 0 && errno != EINTR) {
            throw Error::system("cannot read", name);
        }
        if (count == 0) {
            break;
        }
        filled += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    }
    if (filled != slot.length) {
        throw Error(ErrorKind::file, "changed while it was being archived").at(name);
    }
    bytes.resize(filled);
    return bytes;
}

Piece PieceQueue::make(const Slot& slot) const {
    std::string plain = read(slot);
    const int level = slot.member->name.ends_with('/') ? 0 : level_;
    if (slot.offset == 0 && slot.is_last && !slot.is_of_module) {
        return make_whole_piece(std::move(plain), level);
    }
    if (level == 0) {
        return {.stored = std::move(plain), .is_last = slot.is_last};
    }
    const Ending ending = slot.is_last ? Ending::final : Ending::open;
    std::string stored = slot.is_of_module
                             ? deflate_module_piece(plain, module_level_, ending, cache_)
                             : deflate_piece(plain, level, ending);
    return {.stored = std::move(stored), .plain = std::move(plain), .is_last = slot.is_last};
}

}  // namespace pyext::archive
