#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace pyext::archive {

struct UnpackLimits {
    std::uint64_t bytes = std::uint64_t{4} << 30U;        ///< Of all contents, unpacked.
    std::size_t members = 250'000;                        ///< And as many folders.
    std::size_t depth = 100;                              ///< Of folders in one name.
    std::uint64_t name_bytes = std::uint64_t{64} << 20U;  ///< Of all names and links' targets.
};

/// Unpacks an untrusted sdist into the empty `folder`, keeping times and execute bits. Returns
/// `project_folder_in(folder)`.
///
/// Throws `ErrorKind::file` for a member or link that would lead outside `folder`, for a device or
/// pipe, and for an archive past the limits. Nothing is ever written outside `folder`.
std::string unpack_sdist(const std::string& sdist, const std::string& folder,
                         const UnpackLimits& limits = {});

/// The only folder at the top of an unpacked archive, or else `folder` itself.
[[nodiscard]] std::string project_folder_in(const std::string& folder);

}  // namespace pyext::archive
