#pragma once

#include <string>
#include <vector>

#include "cli/target.hpp"
#include "os/text.hpp"
#include "sandbox/results.hpp"
#include "sandbox/sandbox.hpp"

/// Running pyext again inside the sandbox.
namespace pyext::cli {

/// What the settings ask for, with pyext's own files readable. The project is `--project-root`,
/// which must hold `source`, or else `source` itself: a folder or an sdist.
[[nodiscard]] sandbox::Request sandbox_request(const Target& target, const std::string& source);

/// Runs `command`, says which back end is used and explains a failure. Returns the exit status.
[[nodiscard]] int run_and_explain(const sandbox::Sandbox& box, const sandbox::Command& command);

/// Publishes a finished build's archives, says so, and returns their paths.
Strings deliver_and_report(const sandbox::Sandbox& box,
                           const std::vector<sandbox::Delivery>& deliveries);

/// `pyext --sandbox SCRIPT ARGS...`, where `command` is the script and its arguments.
[[nodiscard]] int run_script_confined(const Target& target, Strings command);

}  // namespace pyext::cli
