#pragma once

#include <string>

#include "os/text.hpp"
#include "sandbox/sandbox.hpp"

namespace pyext::sandbox {

/// What the settings ask for. The project is `--project-root`, which must hold `source`, or else
/// `source` itself: a folder or an sdist. `package` is the folder of the `pyext` package, which is
/// made readable. Throws `ErrorKind::usage`.
[[nodiscard]] Request request_from_settings(const settings::Settings& settings,
                                            const std::string& source,
                                            const std::string& interpreter,
                                            const std::string& package);

}  // namespace pyext::sandbox
