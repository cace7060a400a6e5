#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "os/text.hpp"
#include "settings/settings.hpp"
#include "store/blob.hpp"

namespace pyext::store {

enum class RecordKind : std::uint8_t {
    entry,         ///< What a command depended on and gave. Its keys have variants.
    output,        ///< A file that a command made, by its digest.
    last_run,      ///< What a command was and cost.
    digest,        ///< That of a large file, by its status.
    compiles,      ///< The compiles of one run of a script.
    piece,         ///< A deflated piece of a compiled module.
    repairs,       ///< Those that a project needed.
    requirements,  ///< Those that a project's isolated build asked for.
    audit,         ///< The report on an sdist.
    port,          ///< What one search of `pyext port` has learnt.
};

/// Values by kind and key, for any number of threads and processes at once. A key is a digest, or
/// `DIGEST/DIGEST` for one of several variants. A store may drop any value at any time, and readers
/// check what they get. Nothing here throws.
class Store {
public:
    Store() = default;
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    virtual ~Store() = default;

    /// Empty if there is none.
    [[nodiscard]] virtual std::string get(RecordKind kind, const std::string& key) = 0;
    /// A file on this machine that holds the value. It must not be written.
    [[nodiscard]] virtual std::optional<std::string> get_file(RecordKind kind,
                                                              const std::string& key) = 0;
    /// The keys that start with `digest/`, the one used last first.
    [[nodiscard]] virtual Strings variants(RecordKind kind, const std::string& digest) = 0;

    /// False if it could not be stored.
    virtual bool put(RecordKind kind, const std::string& key, std::string_view bytes) = 0;
    /// Under the blob's digest. Nothing may write its file again: the store may link to it.
    virtual bool put_file(RecordKind kind, const Blob& blob) = 0;

    /// What was used last is dropped last.
    virtual void mark_used(RecordKind kind, const std::string& key) = 0;
    /// Adds a build's look-ups to the statistics. `hits` includes the `shared_hits`.
    virtual void count(std::uint64_t hits, std::uint64_t misses, std::uint64_t shared_hits) = 0;
    /// Tells the user that results are not kept, unless that has been said.
    virtual void warn_of_failed_write(std::string_view cause) = 0;
};

/// A process that is one of many in a build leaves warnings to the build.
enum class Warnings : std::uint8_t { shown, silent };

/// The cache that `settings` ask for; null if it is off.
[[nodiscard]] std::shared_ptr<Store> open_cache(const settings::Settings& settings,
                                                Warnings warnings = Warnings::shown);
/// Its size limit, in bytes.
[[nodiscard]] std::uint64_t cache_size_limit(const settings::Settings& settings);

}  // namespace pyext::store
