#include "store/kept_folders.hpp"

#include <unistd.h>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"
#include "store/environment_copy.hpp"

namespace pyext::store {
namespace {

/// Whether folders can be made in the buckets of `cache`, which is made if need be.
bool takes_folders(const std::string& cache) try {
    os::make_directories(cache);
    std::string folder = path::join(cache, place_of(Bucket::environments, ""));
    while (folder.size() > cache.size() && !os::exists(folder)) {
        folder = path::dirname(folder);
    }
    return ::access(folder.c_str(), W_OK) == 0 || errno == ENOENT;
} catch (const Error&) {
    return false;
}

}  // namespace

KeptFolders::KeptFolders(const settings::Settings& settings) : cache_(choose_cache(settings)) {}

KeptFolders::~KeptFolders() {
    while (!held_.empty()) {
        held_.pop_front();
    }
    for (const std::string& copy : outgrown_copies_) {
        cache_.try_remove_folder(copy);
    }
}

CacheFolder KeptFolders::choose_cache(const settings::Settings& settings) {
    const auto folder = settings.cache_directory();
    if (folder && !settings.no_cache && takes_folders(*folder)) {
        return CacheFolder(path::real(*folder), cache_size_limit(settings));
    }
    return CacheFolder(path::real(temporary_.emplace().path()));
}

std::string KeptFolders::obtain(Bucket bucket, const Strings& key, const Fill& fill) {
    HeldFolder folder(cache_, bucket, digest_of_fields(key));
    folder.share([&](const std::string& place) {
        fill(place);
        // The note tells this filling from another under the same key.
        return os::list_names(place).empty() ? "" : os::random_name();
    });
    return held_.emplace_front(std::move(folder)).path();
}

std::string KeptFolders::lend(Bucket bucket, const Strings& key, const Fill& fill) {
    Strings fields = key;
    // A venv's scripts hold its path, so one that has moved with the cache is of no use.
    fields.push_back(temporary_ ? os::random_name() : cache_.path());
    std::string original = obtain(bucket, fields, [&](const std::string& place) {
        outgrown_copies_ = new_copies_;
        fill(place);
    });
    if (temporary_ || !os::exists(original)) {
        return original;
    }
    const std::string filling = held_.front().note();
    for (unsigned number = 0;; ++number) {
        HeldFolder copy(cache_, Bucket::copies,
                        digest_of_fields({original, std::to_string(number)}));
        if (!copy.try_take()) {
            continue;
        }
        if (copy.note() != filling + environment_state(copy.path())) {
            copy.refill([&](const std::string& place) {
                copy_environment(original, place);
                return filling + environment_state(place);
            });
            new_copies_.push_back(copy.path());
        }
        return held_.emplace_front(std::move(copy)).path();
    }
}

}  // namespace pyext::store
