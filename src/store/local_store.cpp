#include "store/local_store.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <vector>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "store/buckets.hpp"
#include "store/digest.hpp"

namespace pyext::store {
namespace {

/// A miss checks every variant of its key.
constexpr std::size_t most_variants = 32;

}  // namespace

LocalStore::LocalStore(const std::string& folder, std::uint64_t size_limit, Warnings warnings)
    : cache_(folder, size_limit), may_warn_(warnings == Warnings::shown) {}

std::string LocalStore::path_of(RecordKind kind, std::string_view key) const {
    return path::join(cache_.path(), place_of(kind, key));
}

std::string LocalStore::get(RecordKind kind, const std::string& key) {
    return os::read_regular_file(path_of(kind, key));
}

std::optional<std::string> LocalStore::get_file(RecordKind kind, const std::string& key) {
    std::string file = path_of(kind, key);
    return os::is_file(file) ? std::optional(std::move(file)) : std::nullopt;
}

Strings LocalStore::variants(RecordKind kind, const std::string& digest) try {
    std::vector<std::pair<std::int64_t, std::string>> dated;
    for (const std::string& name : os::list_names(path_of(kind, digest))) {
        if (is_digest(name)) {
            const std::string key = path::join(digest, name);
            dated.emplace_back(os::status(path_of(kind, key)).modified_ns, key);
        }
    }
    std::ranges::sort(dated, std::greater());
    Strings keys;
    for (auto& [time, key] : dated) {
        keys.push_back(std::move(key));
    }
    return keys;
} catch (const Error&) {
    return {};
}

void LocalStore::mark_used(RecordKind kind, const std::string& key) {
    ::utimensat(AT_FDCWD, path_of(kind, key).c_str(), nullptr, 0);
}

void LocalStore::warn_of_failed_write(std::string_view cause) {
    if (may_warn_.exchange(false)) {
        log::warning("cannot write to the cache in " + text::quoted(cache_.path()) + " (" +
                     std::string(cause) + "); the build goes on, but its results are not kept");
    }
}

template <typename Write>
bool LocalStore::add_file(const std::string& path, Write write) {
    try {
        if (const std::string folder = path::dirname(path); !os::is_directory(folder)) {
            os::make_directories(folder);
        }
        if (!write()) {
            return false;
        }
    } catch (const Error& error) {
        // Another process may trim or clear at any moment, which is no cause for alarm.
        const bool was_removed =
            error.system_code() == ENOENT && ::access(cache_.path().c_str(), W_OK) == 0;
        if (!was_removed) {
            warn_of_failed_write(std::generic_category().message(error.system_code()));
        }
        return false;
    }
    cache_.add({.size = size_on_disk(os::status(path).size)});
    return true;
}

bool LocalStore::put(RecordKind kind, const std::string& key, std::string_view bytes) {
    if (const auto [digest, variant, has_variants] = text::partition(key, "/"); has_variants) {
        const Strings earlier = variants(kind, std::string(digest));
        for (std::size_t index = most_variants - 1; index < earlier.size(); ++index) {
            ::unlink(path_of(kind, earlier[index]).c_str());
        }
    }
    const std::string path = path_of(kind, key);
    return add_file(path, [&] {
        ::unlink(path.c_str());  // Replacing it would wait for the disk; see `Blob::publish`.
        os::publish_file(path, bytes);
        return true;
    });
}

bool LocalStore::put_file(RecordKind kind, const Blob& blob) {
    const std::string path = path_of(kind, blob.digest);
    return add_file(path, [&] {
        return (!os::is_symlink(blob.file) && ::link(blob.file.c_str(), path.c_str()) == 0) ||
               blob.refresh(path) || blob.publish(path);
    });
}

void LocalStore::count(std::uint64_t hits, std::uint64_t misses, std::uint64_t shared_hits) {
    cache_.add({.hits = hits, .misses = misses, .shared_hits = shared_hits});
}

}  // namespace pyext::store
