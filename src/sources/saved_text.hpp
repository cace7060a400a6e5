#pragma once

#include <cstddef>
#include <string>

/// Lists and reports as shells and editors save them.
namespace pyext::sources {

/// Of a lock, and of a requirements file with all that it includes.
inline constexpr std::size_t largest_list_mib = 16;
inline constexpr std::size_t most_listed_packages = 10'000;

/// In UTF-8 and with LF line ends, from any encoding that a byte-order mark names. Throws
/// `ErrorKind::usage` if `bytes` are no text or too many; `name` is for that message.
[[nodiscard]] std::string as_saved_text(const std::string& bytes, const std::string& name,
                                        std::size_t limit_mib = largest_list_mib);

/// The same for a file, which may be a pipe.
[[nodiscard]] std::string read_saved_text(const std::string& file,
                                          std::size_t limit_mib = largest_list_mib);

}  // namespace pyext::sources
