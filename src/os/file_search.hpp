#pragma once

#include <set>
#include <string>

#include "os/text.hpp"

/// These read a block at a time, so a file of any size takes little memory.
namespace pyext::os {

/// Whether the file at `path` contains any of `pieces`.
[[nodiscard]] bool file_mentions(const std::string& path, const Strings& pieces);

/// Which of `pieces` the file holds.
[[nodiscard]] std::set<std::string> mentioned_in_file(const std::string& path,
                                                      const Strings& pieces);

}  // namespace pyext::os
