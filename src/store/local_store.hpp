#pragma once

#include <atomic>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "store/store.hpp"

namespace pyext::store {

struct CacheCounters {
    std::uint64_t size = 0;  ///< An upper estimate, corrected whenever the cache is trimmed.
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
    std::uint64_t shared_hits = 0;  ///< Among the hits.
};

struct CacheStatistics {
    CacheCounters counters{};  ///< With the size as it is on disk.
    std::uint64_t results = 0;
};

/// A store in a folder. Files appear by rename, so readers take no lock. A file's modification time
/// is that of its last use, and past the size limit those used least recently are removed.
class LocalStore final : public Store {
public:
    explicit LocalStore(const std::string& folder,
                        std::uint64_t size_limit = std::numeric_limits<std::uint64_t>::max(),
                        Warnings warnings = Warnings::silent);

    std::string get(RecordKind kind, const std::string& key) override;
    std::optional<std::string> get_file(RecordKind kind, const std::string& key) override;
    Strings variants(RecordKind kind, const std::string& digest) override;
    bool put(RecordKind kind, const std::string& key, std::string_view bytes) override;
    bool put_file(RecordKind kind, const Blob& blob) override;
    void mark_used(RecordKind kind, const std::string& key) override;
    void count(std::uint64_t hits, std::uint64_t misses, std::uint64_t shared_hits) override;
    void warn_of_failed_write(std::string_view cause) override;

    [[nodiscard]] CacheStatistics statistics() const;
    /// Removes every version's store, and nothing else that may be in the folder.
    void clear() const;

private:
    [[nodiscard]] std::string path_of(RecordKind kind, std::string_view key) const;
    template <typename Write>
    bool add_file(const std::string& path, Write write);
    void add_to_counters(const CacheCounters& change) const;
    void trim() const;

    std::string folder_;
    std::string root_;
    std::uint64_t size_limit_;
    std::atomic<bool> may_warn_;
};

}  // namespace pyext::store
