#pragma once

#include <cstdint>
#include <optional>
#include <string>

/// What Linux's file systems know beyond POSIX.
namespace pyext::os {

/// Whether `folder` is on a file system that is mounted `noexec`.
[[nodiscard]] bool forbids_programs(const std::string& folder);

/// Tells the folder from its copies, and from one that is made in its place. Where the file system
/// records times of birth, it outlasts a move. Nothing if there is no such folder.
[[nodiscard]] std::optional<std::string> folder_identity(const std::string& folder);

/// When the file, or the link itself, was made; nothing where that is not recorded.
[[nodiscard]] std::optional<std::int64_t> birth_time_ns(const std::string& path);

/// A short extended attribute; empty if it is not set.
[[nodiscard]] std::string read_attribute(const std::string& path, const char* name);
/// Does nothing where the file system, or the user, may not have them.
void write_attribute(const std::string& path, const char* name, const std::string& value);

}  // namespace pyext::os
