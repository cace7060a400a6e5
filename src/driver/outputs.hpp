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
    explicit Outputs(commands::Mirror mirror);

    /// What the script's commands were to write replaces the user's files. Any other new file comes
    /// back only to a place that is free, and only if the commands do more than make archives.
    void bring_back(const ipc::Entries& journal) const;

private:
    commands::Mirror mirror_;
    /// The time of each file's last change, by its path in the copy.
    std::map<std::string, std::int64_t> before_;
};

}  // namespace pyext::driver
