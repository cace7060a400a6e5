#pragma once

#include <functional>
#include <optional>
#include <string>

#include "store/buckets.hpp"
#include "store/cache_folder.hpp"
#include "store/folder_stamp.hpp"

namespace pyext::store {

/// A folder in the cache that neither the evictor nor `pyext cache clear` removes while this lives.
class HeldFolder {
public:
    /// Fills an empty folder, and returns a note to keep with it. If the note is empty, or it
    /// throws, nothing is kept.
    using Fill = std::function<std::string(const std::string& folder)>;

    HeldFolder(CacheFolder cache, Bucket bucket, std::string_view digest);
    HeldFolder(HeldFolder&&) = default;
    ~HeldFolder();

    [[nodiscard]] const std::string& path() const { return stamp_.folder(); }
    /// Empty if the folder is not complete.
    [[nodiscard]] std::string note() const { return stamp_.note(); }

    /// Holds it beside other builds. If it is new, one of them fills it first. False if that kept
    /// nothing.
    bool share(const Fill& fill);
    /// Holds it alone, unless somebody else holds it.
    [[nodiscard]] bool try_take() { return stamp_.try_lock_alone(); }
    /// Replaces a folder that is held alone. False if nothing is kept.
    bool refill(const Fill& fill);

private:
    CacheFolder cache_;
    Bucket bucket_;
    FolderStamp stamp_;
};

}  // namespace pyext::store
