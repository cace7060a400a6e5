#pragma once

#include <string>
#include <string_view>

#include "os/descriptor.hpp"

namespace pyext::sandbox {

/// The private folders of one build, in `TMPDIR`, removed with this object. Builds with the same
/// `key` get the same paths unless they overlap, since paths reach cache keys.
class Workspace {
public:
    explicit Workspace(std::string_view key);
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace();

    [[nodiscard]] const std::string& root() const { return root_; }
    /// Holds the next four.
    [[nodiscard]] std::string writable() const { return root_ + "/w"; }
    /// Where the build's `TMPDIR` leads.
    [[nodiscard]] std::string temporary() const { return root_ + "/w/tmp"; }
    /// The build's `HOME`, which starts empty.
    [[nodiscard]] std::string home() const { return root_ + "/w/home"; }
    /// The build's `XDG_STATE_HOME`.
    [[nodiscard]] std::string state() const { return root_ + "/w/state"; }
    /// For archives on their way out.
    [[nodiscard]] std::string outbox() const { return root_ + "/w/out"; }
    /// The build's `TMPDIR`: `temporary`, or a link to it if that is long. The path of a Unix
    /// socket has at most 107 bytes, and programs make theirs in there.
    [[nodiscard]] std::string short_temporary() const {
        return shortcut_.empty() ? temporary() : shortcut_;
    }
    /// What the build sees as /dev/shm.
    [[nodiscard]] std::string shared_memory() const { return root_ + "/shm"; }
    /// What the build sees as /tmp under `namespaces`.
    [[nodiscard]] std::string system_temporary() const { return root_ + "/system-tmp"; }

    /// Where the copy of a real path goes. The whole path is repeated, so that folder names stay
    /// and a path that climbs out of the copy still says which real file was meant.
    [[nodiscard]] std::string mirror_of(std::string_view real_path) const;
    /// The reverse. Any other path is returned as it is.
    [[nodiscard]] std::string original_of(std::string_view path) const;

    /// Whoever holds this descriptor keeps other builds out of the folder.
    [[nodiscard]] int lock() const { return lock_.get(); }

    /// Removes everything. No build may be running.
    void remove() const;

private:
    bool claim(const std::string& folder);

    std::string root_;
    std::string shortcut_;
    os::Descriptor lock_;
};

}  // namespace pyext::sandbox
