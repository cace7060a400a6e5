#include "store/local_store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>
#include <vector>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/locks.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "store/digest.hpp"
#include "store/encoding.hpp"

namespace pyext::store {
namespace {

constexpr std::string_view store_prefix = "results-v";
constexpr std::string_view store_version = "1";
constexpr std::string_view counters_tag = "pyext counters 1\n";
constexpr std::string_view backup_exclusion = "Signature: 8a477f597d28d172789f06886806bc55\n";
constexpr std::uint64_t disk_block = 4096;
/// A miss checks every variant of its key.
constexpr std::size_t most_variants = 32;
/// In the order of `RecordKind`.
constexpr auto kind_folders = std::to_array<std::string_view>(
    {"entries", "outputs", "runs", "digests", "compiles", "pieces"});

std::uint64_t size_on_disk(std::uint64_t size) {
    return (size + disk_block - 1) / disk_block * disk_block;
}

struct StoredFile {
    std::string path;
    std::int64_t used_ns;
    std::uint64_t size;
};

void list_stored_files(const std::string& folder, std::vector<StoredFile>& files,
                       bool is_top = true) {
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        const std::string path = path::join(folder, entry.name);
        if (entry.type == os::FileType::directory && !entry.is_symlink) {
            list_stored_files(path, files, false);
        } else if (!is_top) {
            const os::FileStatus status = os::status(path);
            files.push_back({path, status.modified_ns, size_on_disk(status.size)});
        }
    }
}

CacheCounters decode_counters(std::string_view bytes) {
    Decoder decoder(counters_tag, bytes);
    // A number that an older record lacks reads as 0.
    return {decoder.number(), decoder.number(), decoder.number(), decoder.number()};
}

template <typename Change>
CacheCounters change_counters(const std::string& root, Change change) {
    const auto file = os::Descriptor::open(path::join(root, "counters"), O_RDWR | O_CREAT);
    TEMP_FAILURE_RETRY(::flock(file.get(), LOCK_EX));
    // Closing would not do: a fork may hold the descriptor too.
    const std::unique_ptr<const os::Descriptor, void (*)(const os::Descriptor*)> unlock(
        &file, [](const os::Descriptor* locked) { ::flock(locked->get(), LOCK_UN); });
    CacheCounters counters = decode_counters(file.read_all());
    change(counters);
    Encoder encoder(counters_tag);
    for (const std::uint64_t number :
         {counters.size, counters.hits, counters.misses, counters.shared_hits}) {
        encoder.number(number);
    }
    const std::string bytes = std::move(encoder).seal();
    if (::pwrite(file.get(), bytes.data(), bytes.size(), 0) < 0 ||
        ::ftruncate(file.get(), static_cast<off_t>(bytes.size())) != 0) {
        throw Error::system("cannot write", root);
    }
    return counters;
}

}  // namespace

LocalStore::LocalStore(const std::string& folder, std::uint64_t size_limit, Warnings warnings)
    : folder_(folder),
      root_(path::join(folder, std::string(store_prefix).append(store_version))),
      size_limit_(size_limit),
      may_warn_(warnings == Warnings::shown) {}

std::string LocalStore::path_of(RecordKind kind, std::string_view key) const {
    // Sixteen folders of each kind: making a folder costs as much as writing a small file.
    return path::join(root_, kind_folders.at(static_cast<std::size_t>(kind)), key.substr(0, 1),
                      key);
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
        log::warning("cannot write to the cache in " + text::quoted(folder_) + " (" +
                     std::string(cause) + "); the build goes on, but its results are not kept");
    }
}

template <typename Write>
bool LocalStore::add_file(const std::string& path, Write write) {
    try {
        if (const std::string folder = path::dirname(path); !os::is_directory(folder)) {
            const bool is_new_store = !os::is_directory(root_);
            os::make_directories(folder);
            if (is_new_store) {
                os::publish_file(path::join(root_, "CACHEDIR.TAG"), backup_exclusion);
            }
        }
        if (!write()) {
            return false;
        }
    } catch (const Error& error) {
        // Another process may trim or clear at any moment, which is no cause for alarm.
        const bool was_removed =
            error.system_code() == ENOENT && ::access(folder_.c_str(), W_OK) == 0;
        if (!was_removed) {
            warn_of_failed_write(std::generic_category().message(error.system_code()));
        }
        return false;
    }
    add_to_counters({.size = size_on_disk(os::status(path).size)});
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
    add_to_counters({.hits = hits, .misses = misses, .shared_hits = shared_hits});
}

void LocalStore::add_to_counters(const CacheCounters& change) const try {
    const CacheCounters total = change_counters(root_, [&](CacheCounters& counters) {
        counters.size += change.size;
        counters.hits += change.hits;
        counters.misses += change.misses;
        counters.shared_hits += change.shared_hits;
    });
    if (total.size > size_limit_) {
        trim();
    }
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): a read-only cache still gives hits.
}

void LocalStore::trim() const {
    const auto turn = os::lock_shared_slot(path::join(root_, "trim.lock"), 1);
    if (!turn) {
        return;
    }
    const std::uint64_t counted_before = change_counters(root_, [](CacheCounters&) {}).size;
    std::vector<StoredFile> files;
    list_stored_files(root_, files);
    std::ranges::sort(files, std::greater(), &StoredFile::used_ns);
    // A tenth is left free, so that the next write does not walk the cache again.
    const std::uint64_t target = size_limit_ / 10 * 9;
    std::uint64_t kept = 0;
    bool is_full = false;
    for (const StoredFile& file : files) {
        const bool could_ever_fit = file.size <= target;
        is_full = is_full || (could_ever_fit && kept + file.size > target);
        if (could_ever_fit && !is_full) {
            kept += file.size;
        } else {
            ::unlink(file.path.c_str());
            ::rmdir(path::dirname(file.path).c_str());
        }
    }
    change_counters(root_, [&](CacheCounters& counters) {
        counters.size = kept + counters.size - std::min(counters.size, counted_before);
    });
}

CacheStatistics LocalStore::statistics() const {
    CacheStatistics statistics{
        decode_counters(os::read_regular_file(path::join(root_, "counters")))};
    std::vector<StoredFile> files;
    list_stored_files(root_, files);
    statistics.counters.size = 0;
    for (const StoredFile& file : files) {
        statistics.counters.size += file.size;
        statistics.results += path::is_within(file.path, path::join(root_, "entries")) ? 1 : 0;
    }
    return statistics;
}

void LocalStore::clear() const {
    for (const os::DirectoryEntry& entry : os::list_directory(folder_)) {
        if (entry.name.starts_with(store_prefix) &&
            text::to_integer(entry.name.substr(store_prefix.size()))) {
            os::remove_tree(path::join(folder_, entry.name));
        }
    }
}

}  // namespace pyext::store
