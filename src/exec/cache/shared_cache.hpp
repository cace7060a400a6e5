#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "exec/cache/shared_results.hpp"

namespace pyext::store {
class RelayedStore;
}  // namespace pyext::store

namespace pyext::exec {

/// A build's use of `--remote-cache`, from its first command to its end. Without that option, or
/// while it is not open, every call does nothing. Thread-safe.
class SharedCache {
public:
    void open(const settings::Settings& settings, const Context& context);
    /// Uses that of the build whose shared folder is `folder`, if it has one.
    void join(const std::string& folder);
    /// Lets processes `join` through `folder`.
    void serve(const std::string& folder) const;
    /// Waits for the uploads, and returns the warning if there is one: until now, the script may
    /// have been reading descriptor 2 for a compiler's messages.
    [[nodiscard]] std::string close();

    /// Null unless it is open.
    [[nodiscard]] std::shared_ptr<SharedResults> results() const;
    /// Starts to fetch what the build will probably look up.
    void expect(const std::string& key);
    [[nodiscard]] bool fetches_ahead() const { return remote() != nullptr; }

    /// The lines of a key travel with the build's manifest, so that another machine can tell how
    /// its own key for the same `subject` differs.
    void note_key(const std::string& subject, const Strings& lines);
    [[nodiscard]] std::optional<Strings> key_elsewhere(const std::string& subject);

private:
    [[nodiscard]] std::shared_ptr<store::RelayedStore> remote() const;

    mutable std::mutex lock_;
    bool is_open_ = false;
    std::string warning_;
    std::shared_ptr<store::RelayedStore> remote_;
    std::shared_ptr<SharedResults> results_;
    std::map<std::string, Strings> keys_here_;
    std::optional<std::map<std::string, Strings>> keys_elsewhere_;
};

}  // namespace pyext::exec
