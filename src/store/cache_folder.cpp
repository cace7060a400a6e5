#include "store/cache_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/locks.hpp"
#include "os/parallel.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "store/buckets.hpp"
#include "store/encoding.hpp"
#include "store/folder_stamp.hpp"

namespace pyext::store {
namespace {

constexpr std::string_view counters_name = "counters";
constexpr std::string_view eviction_lock_name = "trim.lock";
constexpr std::string_view backup_exclusion_name = "CACHEDIR.TAG";
constexpr std::string_view counters_tag = "pyext counters 1\n";
constexpr std::string_view backup_exclusion = "Signature: 8a477f597d28d172789f06886806bc55\n";

/// What the size among the counters stands for.
enum class Coverage : std::uint8_t {
    unknown,  ///< The cache is new, or an earlier release has counted only its records.
    all,
    all_but_overdue,  ///< Not the folders that would have been evicted, were they not in use.
};

struct CounterFile : CacheCounters {
    Coverage coverage = Coverage::unknown;
};

CounterFile decode_counters(std::string_view bytes) {
    Decoder decoder(counters_tag, bytes);
    // A number that an older record lacks reads as 0.
    return {{decoder.number(), decoder.number(), decoder.number(), decoder.number()},
            static_cast<Coverage>(decoder.number_up_to(2))};
}

template <typename Change>
CounterFile change_counters(const std::string& name, Change change) {
    const auto file = os::Descriptor::open(name, O_RDWR | O_CREAT);
    TEMP_FAILURE_RETRY(::flock(file.get(), LOCK_EX));
    // Closing would not do: a fork may hold the descriptor too.
    const std::unique_ptr<const os::Descriptor, void (*)(const os::Descriptor*)> unlock(
        &file, [](const os::Descriptor* locked) { ::flock(locked->get(), LOCK_UN); });
    const std::string before = file.read_all();
    CounterFile counters = decode_counters(before);
    change(counters);
    Encoder encoder(counters_tag);
    for (const std::uint64_t number :
         {counters.size, counters.hits, counters.misses, counters.shared_hits,
          static_cast<std::uint64_t>(counters.coverage)}) {
        encoder.number(number);
    }
    const std::string bytes = std::move(encoder).seal();
    if (bytes != before && (::pwrite(file.get(), bytes.data(), bytes.size(), 0) < 0 ||
                            ::ftruncate(file.get(), static_cast<off_t>(bytes.size())) != 0)) {
        throw Error::system("cannot write", name);
    }
    return counters;
}

}  // namespace

std::string CacheFolder::own_file(std::string_view name) const {
    return path::join(path_, records_folder, name);
}

void CacheFolder::add(const CacheCounters& change) const { add(change, false); }

void CacheFolder::add_after_use(std::uint64_t growth) const { add({.size = growth}, true); }

void CacheFolder::add(const CacheCounters& change, bool is_after_use) const try {
    if (change.size != 0 || is_after_use) {
        ::mkdir(own_file("").c_str(), ACCESSPERMS);
    }
    const CounterFile total = change_counters(own_file(counters_name), [&](CounterFile& counters) {
        counters.size += change.size;
        counters.hits += change.hits;
        counters.misses += change.misses;
        counters.shared_hits += change.shared_hits;
    });
    const bool may_be_larger =
        is_after_use ? total.coverage != Coverage::all : total.coverage == Coverage::unknown;
    if (size_limit_ != unlimited && (total.size > size_limit_ || may_be_larger)) {
        evict();
    }
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): a read-only cache still gives hits.
}

void CacheFolder::evict() const {
    const auto turn = os::lock_shared_slot(own_file(eviction_lock_name), 1);
    if (!turn) {
        return;
    }
    const std::string counters_file = own_file(counters_name);
    const std::uint64_t counted_before = change_counters(counters_file, [](CounterFile&) {}).size;
    std::vector<CacheEntry> entries = list_entries(path_);
    std::ranges::sort(entries, std::greater(), &CacheEntry::used_ns);
    // A tenth is left free, so that the next write does not walk the cache again.
    const std::uint64_t target = size_limit_ / 10 * 9;
    std::uint64_t kept = 0;
    bool is_full = false;
    Coverage coverage = Coverage::all;
    for (const CacheEntry& entry : entries) {
        const bool could_ever_stay = !entry.is_junk && entry.size <= target;
        is_full = is_full || (could_ever_stay && kept + entry.size > target);
        if (could_ever_stay && !is_full) {
            kept += entry.size;
        } else if (!entry.is_folder) {
            static_cast<void>(std::remove(entry.path.c_str()));
            remove_empty_parents(entry.path);
        } else if (!try_remove_folder(entry.path)) {
            coverage = Coverage::all_but_overdue;
        }
    }
    change_counters(counters_file, [&](CounterFile& counters) {
        counters.size = kept + counters.size - std::min(counters.size, counted_before);
        counters.coverage = coverage;
    });
    if (const std::string tag = own_file(backup_exclusion_name); !os::exists(tag)) {
        os::publish_file(tag, backup_exclusion);
    }
}

bool CacheFolder::remove_folder(const std::string& folder) const {
    FolderStamp stamp(folder);
    if (!stamp.try_lock_alone()) {
        return false;
    }
    stamp.remove_folder_and_stamp();
    remove_empty_parents(folder);
    return true;
}

bool CacheFolder::try_remove_folder(const std::string& folder) const try {
    return remove_folder(folder);
} catch (const Error&) {
    return false;
}

void CacheFolder::remove_empty_parents(const std::string& entry) const {
    std::string folder = path::dirname(entry);
    while (folder.size() > path_.size() && ::rmdir(folder.c_str()) == 0) {
        folder = path::dirname(folder);
    }
}

CacheStatistics CacheFolder::statistics() const {
    const CounterFile file = decode_counters(os::read_regular_file(own_file(counters_name)));
    CacheStatistics statistics{{0, file.hits, file.misses, file.shared_hits}};
    for (const CacheEntry& entry : list_entries(path_)) {
        statistics.counters.size += entry.size;
        statistics.sizes[entry.subject] += entry.size;
        statistics.results += entry.is_result ? 1 : 0;
    }
    return statistics;
}

std::size_t CacheFolder::clear() const {
    // Freeing a block can wait for the disk, so there are more threads than cores.
    constexpr unsigned threads = 16;
    std::vector<CacheEntry> entries = list_entries(path_);
    for (const auto name : {counters_name, eviction_lock_name, backup_exclusion_name}) {
        entries.push_back({.path = own_file(name), .subject = {}});
    }
    std::atomic<std::size_t> in_use = 0;
    os::parallel_for(entries.size(), threads, threads, [&](std::size_t index) {
        const CacheEntry& entry = entries[index];
        if (entry.is_folder) {
            in_use += remove_folder(entry.path) ? 0 : 1;
        } else if (std::remove(entry.path.c_str()) == 0) {
            remove_empty_parents(entry.path);
        } else if (const int code = errno; os::is_file(entry.path) && code != ENOENT) {
            throw Error::system("cannot remove", entry.path, code);
        }
    });
    return in_use;
}

}  // namespace pyext::store
