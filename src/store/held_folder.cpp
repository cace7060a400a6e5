#include "store/held_folder.hpp"

#include <unistd.h>

#include "os/files.hpp"
#include "os/path.hpp"
#include "store/untrusted_tree.hpp"

namespace pyext::store {

HeldFolder::HeldFolder(CacheFolder cache, Bucket bucket, std::string_view digest)
    : cache_(std::move(cache)),
      bucket_(bucket),
      stamp_(path::join(cache_.path(), place_of(bucket, digest))) {}

HeldFolder::~HeldFolder() {
    if (!stamp_.is_locked()) {
        return;
    }
    // The stamp's time is that of the last count, so what a killed build has added counts now.
    const auto growth = is_written_by_builds(bucket_) ? space_used_since(path(), stamp_.used_ns())
                                                      : std::optional<std::uint64_t>(0);
    stamp_.mark_used();
    stamp_.unlock();
    if (!growth) {
        cache_.try_remove_folder(path());
    }
    cache_.add_after_use(growth.value_or(0));
}

bool HeldFolder::share(const Fill& fill) {
    for (stamp_.lock_shared(); note().empty(); stamp_.lock_shared()) {
        // Not waiting for it: whoever fills the folder first then shares the lock for a whole
        // build.
        if (!try_take()) {
            ::usleep(static_cast<useconds_t>(1000 + (::getpid() % 16 * 1000)));
        } else if (note().empty() && !refill(fill)) {
            return false;
        }
    }
    return true;
}

bool HeldFolder::refill(const Fill& fill) {
    const auto give_up = [this] {
        stamp_.remove_folder_and_stamp();
        cache_.remove_empty_parents(path());
        return false;
    };
    stamp_.remove_folder();
    try {
        os::make_directories(path());
        const std::string note = fill(path());
        if (note.empty()) {
            return give_up();
        }
        stamp_.mark_complete(note);
    } catch (...) {
        give_up();
        throw;
    }
    cache_.add({.size = size_on_disk(1) + space_used_since(path(), 0).value_or(0)});
    return true;
}

}  // namespace pyext::store
