#pragma once

#include <map>
#include <string>

#include "os/text.hpp"

/// The folders that `build` chooses, and the tidying that `clean` and `rotate` do.
namespace pyext::commands {

struct BuildTarget {
    std::string platform;   ///< Such as `linux-x86_64`.
    std::string cache_tag;  ///< Such as `cpython-311`.
    int major = 0;
    int minor = 0;
    std::string abi_flags;  ///< `sys.abiflags`: `t` without the GIL, `d` for a debug build.
};

/// The default of each folder option of `build`, by the option's name.
[[nodiscard]] std::map<std::string, std::string> build_folders(const std::string& base,
                                                               const BuildTarget& target);

/// Removes `folder` if it exists and is empty.
void remove_if_empty(const std::string& folder);

/// Removes all but the `keep` newest entries of `folder` that match the wildcard `pattern`, and
/// returns the paths that it removed.
Strings remove_oldest(const std::string& folder, const std::string& pattern, long long keep);

}  // namespace pyext::commands
