#pragma once

#include "driver/attempts.hpp"
#include "driver/build.hpp"

/// The two ends of an attempt's record: the runner that writes it, and the process that reads it.
namespace pyext::driver {

/// With all but the places, which the runner adds.
[[nodiscard]] ipc::Record record_for(const BuildRequest& request, const Plan& plan,
                                     const std::string& folder);

/// Python's arguments for calling `main` of one of pyext's modules.
[[nodiscard]] Strings module_call(const std::string& module, const Strings& arguments = {});

/// Unpacks any sdist, and makes the attempt's directory the current one. False after a failure,
/// which has been reported. The sdist may have its project in a `subdirectory`.
[[nodiscard]] bool enter_project(ipc::Record& attempt, const std::string& subdirectory = "");

/// Does what the attempt is for, in its own process, which then ends. Not for an audit.
[[noreturn]] void perform(ipc::Record attempt, const interpreters::TargetPython& python,
                          const settings::Settings& settings);

}  // namespace pyext::driver
