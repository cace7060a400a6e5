#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace pyext::exec {

struct Output;

struct CacheCounters {
    std::uint64_t size = 0;  ///< An upper estimate, corrected whenever the cache is trimmed.
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
};

struct CacheStatistics {
    CacheCounters counters{};  ///< With the size as it is on disk.
    std::uint64_t results = 0;
};

/// The files of a store: where they are, how they are written, and how their size is bounded.
/// Many processes may use one at once. Files appear by rename, so readers take no lock. A file's
/// modification time is that of its last use.
class StoreFiles {
public:
    /// The limit of a store that is no cache.
    static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

    explicit StoreFiles(const std::string& folder, std::uint64_t size_limit = unlimited);

    [[nodiscard]] std::string path_of(std::string_view kind, std::string_view digest) const;

    /// Empty if it cannot be read.
    [[nodiscard]] static std::string read(const std::string& path);
    static void touch(const std::string& path);

    /// These never throw. A failure gives false, and for a cache one warning in the
    /// life of the process.
    bool write(const std::string& path, std::string_view bytes) const;
    /// The output's file must be one that nothing will write again: the store may link to it.
    bool write(const std::string& path, const Output& output) const;

    /// Gives that warning, unless it has been given.
    void warn_of_failed_write(std::string_view cause) const;
    /// For a process that is one of many in a build, and whose steps the build reports.
    static void leave_warning_to_others();

    /// Adds to the counters and, if the size has passed the limit, removes what was used least
    /// recently. Never throws.
    void count(const CacheCounters& change) const;

    [[nodiscard]] CacheStatistics statistics() const;
    /// Removes every version's store, and nothing else that may be in the folder.
    void clear() const;

private:
    template <typename Write>
    bool add_file(const std::string& path, Write write) const;
    void trim() const;

    std::string folder_;
    std::string root_;
    std::uint64_t size_limit_;
};

}  // namespace pyext::exec
