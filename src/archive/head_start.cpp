#include "archive/head_start.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "archive/deflate.hpp"
#include "archive/libzip.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::archive {
namespace {

constexpr std::size_t most_bytes_kept = std::size_t{16} << 20U;

}  // namespace

HeadStart::HeadStart(HeadStartPlan plan, int level, unsigned threads)
    : plan_(std::move(plan)), done_{.level = level}, owner_(::getpid()) {
    if (level == 0 || threads < 2) {
        plan_.folders.clear();
    }
    // The script may change folder.
    std::ranges::transform(plan_.folders, plan_.folders.begin(), path::absolute);
    std::ranges::sort(plan_.folders);
    try {
        thread_ = std::make_unique<std::thread>([this] { work(); });
    } catch (const std::system_error&) {
        plan_.folders.clear();
        work();
    }
}

HeadStart::~HeadStart() { stop(); }

const Compressed& HeadStart::stop() {
    is_stopping_ = true;
    return wait();
}

const Compressed& HeadStart::wait() {
    if (owner_ != ::getpid()) {
        // In a forked child the thread is gone, and may have been in the middle of an insertion.
        std::ignore = thread_.release();
        static const Compressed nothing;
        return nothing;
    }
    if (thread_) {
        thread_->join();
        thread_.reset();
    }
    return done_;
}

void HeadStart::work() {
    try {
        if (!plan_.crypto_user.empty()) {
            ::dlopen(plan_.crypto_user.c_str(), RTLD_LAZY);
        }
        Libzip::get();
        for (const std::string& folder : plan_.folders) {
            compress_folder(folder);
        }
    } catch (const std::exception&) {
        return;  // If it matters, writing the archive meets it again and reports it.
    }
}

bool HeadStart::has_room() const { return !is_stopping_ && bytes_kept_ < most_bytes_kept; }

bool HeadStart::is_data_folder(const std::string& folder) const {
    const std::string name = path::basename(folder);
    const auto matches = [&](const std::string& pattern) {
        return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    };
    return plan_.with_data && name != "__pycache__" && !name.starts_with('.') &&
           std::ranges::none_of(plan_.avoided, matches) &&
           !std::ranges::binary_search(plan_.folders, folder);
}

void HeadStart::compress_folder(const std::string& folder) {
    if (!has_room()) {
        return;
    }
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        const std::string inner = path::join(folder, entry.name);
        if (entry.type == os::FileType::directory && !entry.is_symlink && is_data_folder(inner)) {
            compress_folder(inner);
        } else if (entry.type == os::FileType::regular && has_room() &&
                   (plan_.with_data || entry.name.ends_with(".py"))) {
            compress_file(inner);
        }
    }
}

void HeadStart::compress_file(const std::string& name) {
    const auto file = os::Descriptor::open(name, O_RDONLY);
    const std::uint64_t size = os::status(file).size;
    if (size > piece_size) {
        return;
    }
    std::string plain(size, '\0');
    plain.resize(file.read_some(plain));
    const os::Digest digest = os::sha256(plain);
    if (!done_.by_digest.contains(digest)) {
        const auto kept =
            done_.by_digest.emplace(digest, deflate_piece(plain, done_.level, Ending::final));
        bytes_kept_ += kept.first->second.size();
    }
}

}  // namespace pyext::archive
