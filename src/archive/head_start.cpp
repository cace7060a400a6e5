#include "archive/head_start.hpp"

#include <dlfcn.h>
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
            compress_folder(folder, true);
        }
    } catch (const std::exception&) {
        return;  // If it matters, writing the archive meets it again and reports it.
    }
}

void HeadStart::compress_folder(const std::string& folder, bool is_package) {
    if (is_stopping_) {
        return;
    }
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        if (is_stopping_ || bytes_kept_ > most_bytes_kept) {
            is_stopping_ = true;
            return;
        }
        const std::string file = path::join(folder, entry.name);
        if (entry.type == os::FileType::directory) {
            if (plan_.with_data && !entry.is_symlink && entry.name != "__pycache__" &&
                !entry.name.starts_with('.') && !std::ranges::binary_search(plan_.folders, file)) {
                compress_folder(file, false);
            }
        } else if (entry.type == os::FileType::regular &&
                   (plan_.with_data || (is_package && entry.name.ends_with(".py"))) &&
                   os::status(file).size <= piece_size) {
            const std::string plain = os::read_file(file);
            const auto [kept, is_new] = done_.by_digest.try_emplace(os::sha256(plain));
            if (is_new) {
                kept->second = deflate_piece(plain, done_.level, Ending::final);
                bytes_kept_ += kept->second.size();
            }
        }
    }
}

}  // namespace pyext::archive
