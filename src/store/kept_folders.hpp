#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string>

#include "os/temporary.hpp"
#include "settings/settings.hpp"
#include "store/held_folder.hpp"

namespace pyext::store {

/// Environments, sdists and repositories, kept in the cache under a key. Those that it has handed
/// out are not removed while it lives. With the cache off, they last just that long.
class KeptFolders {
public:
    using Fill = std::function<void(const std::string& folder)>;

    explicit KeptFolders(const settings::Settings& settings);
    KeptFolders(const KeptFolders&) = delete;
    KeptFolders& operator=(const KeptFolders&) = delete;
    ~KeptFolders();

    /// The folder for `key`, which others share and nobody may write to. If it is new, `fill` is
    /// called on it first, by one process at a time. If that throws or leaves it empty, nothing
    /// is kept, and the folder does not exist.
    std::string obtain(Bucket bucket, const Strings& key, const Fill& fill);

    /// A venv as `fill` made it, which the caller has alone and may write to. It is a copy, which
    /// serves a later build only if it is then unchanged. So `fill` gets another path than the
    /// one that is returned.
    std::string lend(Bucket bucket, const Strings& key, const Fill& fill);

private:
    [[nodiscard]] CacheFolder choose_cache(const settings::Settings& settings);

    std::optional<os::TemporaryDirectory> temporary_;
    CacheFolder cache_;
    /// The newest first. It is let go first, so a copy is evicted before its original.
    std::list<HeldFolder> held_;
    Strings new_copies_;
    /// Those after which the build needed a new environment. Its next run starts with that one, so
    /// they are not worth their space.
    Strings outgrown_copies_;
};

}  // namespace pyext::store
