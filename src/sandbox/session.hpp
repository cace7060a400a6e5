#pragma once

#include <string>
#include <vector>

#include "os/text.hpp"
#include "sandbox/results.hpp"
#include "sandbox/sandbox.hpp"

/// A sandboxed build as its user meets it: from the settings, with messages.
namespace pyext::sandbox {

/// What the settings ask for. The project is `--project-root`, which must hold `source`, or else
/// `source` itself: a folder or an sdist. `package` is the folder of the `pyext` package, which is
/// made readable. Throws `ErrorKind::usage`.
[[nodiscard]] Request request_from_settings(const settings::Settings& settings,
                                            const std::string& source,
                                            const std::string& interpreter,
                                            const std::string& package);

/// Runs `command`, says which back end is used and explains a failure. Returns the exit status, and
/// throws if a limit was passed.
[[nodiscard]] int run_and_explain(const Sandbox& sandbox, const Command& command);

/// Publishes a finished build's archives, says so, and returns their paths.
Strings deliver_and_report(const Sandbox& sandbox, const std::vector<Delivery>& deliveries);

}  // namespace pyext::sandbox
