#pragma once

#include <cstdint>

/// What every archive stores in place of the times and modes that files happen to have.
namespace pyext::archive {

/// 1980-01-01 UTC, the first moment that a zip can hold.
inline constexpr std::int64_t earliest_archive_time = 315'532'800;

/// `SOURCE_DATE_EPOCH`, but no earlier than `earliest_archive_time`, which is also the default.
/// Throws `ErrorKind::option` if the variable is not a whole number.
[[nodiscard]] std::int64_t archive_time();

/// 755 if anyone may run the file, else 644.
[[nodiscard]] constexpr unsigned archive_mode(unsigned mode) {
    return (mode & 0111U) != 0 ? 0755 : 0644;
}

}  // namespace pyext::archive
