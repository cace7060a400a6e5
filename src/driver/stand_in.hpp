#pragma once

#include <string>

#include "archive/zip_writer.hpp"

/// A wheel named setuptools that leads to pyext, for the isolated environments of pip and uv.
namespace pyext::driver {

/// The setuptools that pyext takes the place of.
inline constexpr const char* setuptools_version = "84.0.0";

/// Its files, which lead to the folder `package`. `version` is in its normal spelling.
[[nodiscard]] std::vector<archive::ZipMember> stand_in_members(const std::string& package,
                                                               const std::string& version);

struct StandIn {
    std::string wheel;
    std::string constraints;  ///< Makes a resolver choose the wheel.
};

/// `package` is the folder of the `pyext` package, to which the wheel refers by absolute path.
/// `version` is the one that resolvers see. Throws `ErrorKind::usage` if it is invalid.
StandIn write_stand_in(const std::string& folder, const std::string& package,
                       const std::string& version);

}  // namespace pyext::driver
