#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "store/cache_folder.hpp"
#include "store/store.hpp"

namespace pyext::store {

/// The records in a cache folder. Files appear by rename, so readers take no lock. A file's
/// modification time is that of its last use.
class LocalStore final : public Store {
public:
    explicit LocalStore(const std::string& folder,
                        std::uint64_t size_limit = CacheFolder::unlimited,
                        Warnings warnings = Warnings::silent);

    std::string get(RecordKind kind, const std::string& key) override;
    std::optional<std::string> get_file(RecordKind kind, const std::string& key) override;
    Strings variants(RecordKind kind, const std::string& digest) override;
    bool put(RecordKind kind, const std::string& key, std::string_view bytes) override;
    bool put_file(RecordKind kind, const Blob& blob) override;
    void mark_used(RecordKind kind, const std::string& key) override;
    void count(std::uint64_t hits, std::uint64_t misses, std::uint64_t shared_hits) override;
    void warn_of_failed_write(std::string_view cause) override;

private:
    [[nodiscard]] std::string path_of(RecordKind kind, std::string_view key) const;
    template <typename Write>
    bool add_file(const std::string& path, Write write);

    CacheFolder cache_;
    std::atomic<bool> may_warn_;
};

}  // namespace pyext::store
