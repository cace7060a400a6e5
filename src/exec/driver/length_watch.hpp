#pragma once

#include <exception>

#include "exec/driver/driver_job.hpp"

namespace pyext::exec {

struct SourceIsLong : std::exception {};

/// Compiles in the ordinary way, and throws `SourceIsLong` as soon as the project's files that the
/// compiler has read are worth splitting. Whether it throws follows from those files alone.
[[nodiscard]] ProcessResult drive_unless_long(DriverJob& job, Cancel& cancel);

}  // namespace pyext::exec
