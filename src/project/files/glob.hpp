#pragma once

#include <string>
#include <vector>

#include "os/files.hpp"
#include "os/text.hpp"
#include "project/files/walk.hpp"

namespace pyext::project {

struct GlobOptions {
    bool recursive = false;  ///< `**` stands for any number of folders.
    bool hidden = false;     ///< Wildcards match a leading dot, as in `setuptools.glob`.
};

struct GlobMatch {
    std::string path;
    os::FileType type = os::FileType::missing;  ///< `missing` for a link that dangles.
};

/// Python's `glob.glob`, in its order, except that `**` does not follow a link round a loop, and
/// that many `**` repeat a match less often.
[[nodiscard]] std::vector<GlobMatch> glob(const std::string& pattern, GlobOptions options,
                                          FolderReader& reader);
[[nodiscard]] Strings glob(const std::string& pattern, GlobOptions options = {});

}  // namespace pyext::project
