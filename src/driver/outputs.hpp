#pragma once

#include <map>
#include <string>

#include "commands/copy/mirror.hpp"
#include "ipc/journal.hpp"

namespace pyext::driver {

/// Brings back what the user has asked for, from a build that was moved to a private copy.
class Outputs {
public:
    /// Notes what the copy has before the build.
    Outputs(commands::Mirror mirror, bool is_for_the_tree);

    [[nodiscard]] const commands::Mirror& mirror() const { return mirror_; }

    /// Of commands that only make archives, those come back. Commands for the tree write and remove
    /// there what they have in the copy, except over C that Cython once made, or a file that has
    /// changed since the copy. Other new files come back only to a place that is free.
    void bring_back(const ipc::Entries& journal) const;

private:
    commands::Mirror mirror_;
    bool is_for_the_tree_;
    std::int64_t copied_ns_;
    /// The time of each file's last change, by its path in the copy.
    std::map<std::string, std::int64_t> before_;
};

}  // namespace pyext::driver
