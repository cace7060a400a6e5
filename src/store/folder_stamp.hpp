#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "os/descriptor.hpp"

namespace pyext::store {

/// The file beside a folder in the cache. It is locked while the folder is in use, is empty until
/// the folder is complete, and has the time of the last use. A lock lasts until this object and
/// its forks are gone.
class FolderStamp {
public:
    static constexpr std::string_view suffix = ".stamp";

    explicit FolderStamp(std::string folder) : folder_(std::move(folder)) {}

    [[nodiscard]] const std::string& folder() const { return folder_; }
    [[nodiscard]] bool is_locked() const { return file_.is_open(); }

    /// Waits for whoever has it alone.
    void lock_shared();
    /// Never waits. On failure, no lock is left.
    [[nodiscard]] bool try_lock_alone();
    void unlock() { file_.reset(); }

    /// What `mark_complete` was given; empty if the folder is incomplete or gone.
    [[nodiscard]] std::string note() const;
    [[nodiscard]] std::int64_t used_ns() const;
    void mark_used() const;

    // These need the lock alone.
    void mark_complete(std::string_view note) const;
    void remove_folder() const;
    void remove_folder_and_stamp();

private:
    bool lock(int operation);
    [[nodiscard]] std::string path() const { return folder_ + std::string(suffix); }

    std::string folder_;
    os::Descriptor file_;
};

}  // namespace pyext::store
