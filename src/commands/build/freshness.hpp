#pragma once

#include <cstdint>
#include <string>

#include "os/files.hpp"

/// Whether a file in the build folder still stands for its source. What an earlier run left is
/// judged by content. What was written during this run may be the script's own work, so it is
/// judged by time, as in setuptools.
namespace pyext::commands {

/// When the engine was loaded, or another build last had its turn, on the clock that stamps files.
[[nodiscard]] std::int64_t run_start_ns();
/// Another build worked in this tree until then. Its files count as an earlier run's.
void note_other_build(std::int64_t until_ns);
[[nodiscard]] bool is_from_earlier_run(const os::FileStatus& file);

/// A copy has the sticky bit, which means nothing else on a file, until it is whole. One that a
/// kill has cut short is newer than its source, and would otherwise pass for up to date.
inline constexpr unsigned unfinished_mark = 01000;

/// Whether `target` is missing, is an unfinished copy, or was modified before `source`.
[[nodiscard]] bool is_newer(const std::string& source, const std::string& target);

/// Removes `target` if an earlier run left it and it is not what copying `source` would give.
void discard_if_outdated(const std::string& source, const std::string& target, bool compare_mode);

/// Removes the files at or below `path` that an earlier run left, and the folders left empty.
void discard_earlier_files(const std::string& path);

}  // namespace pyext::commands
