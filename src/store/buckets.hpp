#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/store.hpp"

/// What the cache folder holds, and where. Anything else in that folder is not pyext's.
namespace pyext::store {

/// The buckets whose entries are folders. Those whose entries are files are the `RecordKind`s.
enum class Bucket : std::uint8_t {
    environments,  ///< As the installer left them.
    copies,        ///< Of environments, each for one build at a time.
    sdists,
    repositories,
    sandboxes,   ///< The caches that confined builds write, one for each project. Untrusted.
    toolchains,  ///< Conda packages for releases: compilers, Pythons and libraries.
    wheels,      ///< Those that `pyext port` has built. Untrusted.
};

/// Holds the records, and beside them the counters of the whole cache.
inline constexpr std::string_view records_folder = "results-v1";

/// Relative to the cache folder. A `digest` is 24 or more hexadecimal digits.
[[nodiscard]] std::string place_of(Bucket bucket, std::string_view digest);
[[nodiscard]] std::string place_of(RecordKind kind, std::string_view key);

/// Whether builds write into the bucket's folders.
[[nodiscard]] bool is_written_by_builds(Bucket bucket);

/// What is kept or evicted as a whole.
struct CacheEntry {
    std::string path;
    std::string_view subject;  ///< What `pyext cache stats` calls its bucket.
    bool is_folder = false;    ///< Then it may be in use; see `FolderStamp`.
    bool is_result = false;    ///< Of a command.
    bool is_junk = false;      ///< Half made, or too deep to measure.
    std::int64_t used_ns = 0;
    std::uint64_t size = 0;
};

[[nodiscard]] std::vector<CacheEntry> list_entries(const std::string& cache);

/// What a record of `size` bytes counts for.
[[nodiscard]] std::uint64_t size_on_disk(std::uint64_t size);

}  // namespace pyext::store
