#pragma once

#include <string>

/// A wheel named setuptools that leads to pyext, for the isolated environments of pip and uv.
namespace pyext::driver {

struct StandIn {
    std::string wheel;
    std::string constraints;  ///< Makes a resolver choose the wheel.
};

/// `package` is the folder of the `pyext` package, to which the wheel refers by absolute path.
/// `version` is the one that resolvers see. Throws `ErrorKind::usage` if it is invalid.
StandIn write_stand_in(const std::string& folder, const std::string& package,
                       const std::string& version);

}  // namespace pyext::driver
