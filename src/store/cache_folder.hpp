#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace pyext::store {

struct CacheCounters {
    std::uint64_t size = 0;  ///< An upper estimate, corrected by each eviction.
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
    std::uint64_t shared_hits = 0;  ///< Among the hits.
};

struct CacheStatistics {
    CacheCounters counters{};  ///< With the size as it is on disk.
    std::uint64_t results = 0;
    std::map<std::string_view, std::uint64_t> sizes{};  ///< By subject.
};

/// The cache as a whole: its counters, its limit and its evictor. Past the limit, the entries of
/// any bucket that were used least recently are removed, but never a folder that is in use.
class CacheFolder {
public:
    static constexpr std::uint64_t unlimited = UINT64_MAX;

    explicit CacheFolder(std::string path, std::uint64_t size_limit = unlimited)
        : path_(std::move(path)), size_limit_(size_limit) {}

    [[nodiscard]] const std::string& path() const { return path_; }

    /// Adds to the counters, and evicts if the cache is then too large. Never throws.
    void add(const CacheCounters& change) const;
    /// The same when a build is done with a folder, which the evictor may have had to pass over.
    void add_after_use(std::uint64_t growth) const;

    [[nodiscard]] CacheStatistics statistics() const;
    /// Removes all entries and the counters. Returns how many folders stay, being in use.
    [[nodiscard]] std::size_t clear() const;
    /// Removes a folder of a bucket, unless it is in use. Never throws.
    bool try_remove_folder(const std::string& folder) const;
    /// Those of an entry that is gone, up to the cache folder.
    void remove_empty_parents(const std::string& entry) const;

private:
    [[nodiscard]] bool remove_folder(const std::string& folder) const;
    void add(const CacheCounters& change, bool is_after_use) const;
    void evict() const;
    [[nodiscard]] std::string own_file(std::string_view name) const;

    std::string path_;
    std::uint64_t size_limit_;
};

}  // namespace pyext::store
