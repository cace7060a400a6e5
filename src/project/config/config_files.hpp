#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "project/config/config_value.hpp"

/// The files that a project's configuration names. Like the rest of it, the lists here are text.
namespace pyext::project {

/// How large a text may be, in MiB. Text that is parsed takes many times its size in memory.
enum class SizeLimit : std::uint8_t { parsed = 2, prose = 16 };

/// Throws if `size` bytes of `file` are past the limit.
void check_text_size(const std::string& file, std::uint64_t size, SizeLimit limit);

/// Throws once the lists of one setting or table are past their limit together. Each may be a file
/// of its own, or the same file again.
void count_entries(const Strings& entries, ConfigContext& context);

/// `os::read_text` for a file that must be UTF-8. The `Error` names the first line that is not.
[[nodiscard]] std::string read_utf8_text(const std::string& file,
                                         SizeLimit limit = SizeLimit::parsed);

/// The texts of `files`, joined by newlines; `limit` is for them all. A missing file is left out
/// with a warning, and one outside the root is an `Error`.
[[nodiscard]] std::string read_referenced_files(const Strings& files, ConfigContext& context,
                                                SizeLimit limit = SizeLimit::parsed);

/// Expands the wildcards of a `data_files` entry into sorted paths relative to `root`.
[[nodiscard]] Strings expand_data_patterns(const Strings& patterns, const std::string& root);

/// The licence files in the current folder: those that `patterns` match, or the customary ones.
[[nodiscard]] Strings find_license_files(const std::optional<Strings>& patterns,
                                         ConfigContext& context);

}  // namespace pyext::project
