#pragma once

#include <functional>
#include <optional>
#include <string>

#include "os/descriptor.hpp"
#include "os/temporary.hpp"
#include "settings/settings.hpp"

namespace pyext::store {

/// Environments and sdists, kept in the cache under a key. With the cache off, they last as long
/// as this does. Those that it has handed out are not removed before then.
class KeptFolders {
public:
    static constexpr const char* name_in_cache = "isolated-v1";

    explicit KeptFolders(const settings::Settings& settings);

    /// The folder for `key`. If it is new, `fill` is called on it first, by one process at a time.
    /// Of each kind, the `most` that were used last are kept.
    std::string obtain(const std::string& kind, std::size_t most, const Strings& key,
                       const std::function<void(const std::string&)>& fill);

private:
    std::optional<os::TemporaryDirectory> temporary_;
    std::string root_;
    std::vector<os::Descriptor> uses_;
};

}  // namespace pyext::store
