#pragma once

#include <functional>
#include <optional>

#include "ipc/record.hpp"
#include "os/supervise.hpp"
#include "settings/settings.hpp"

/// `pyext run`: every build that a command starts is pyext's.
namespace pyext::driver {

struct RunResult {
    os::Ending ending;
    Strings summary;  ///< Its lines.
};

/// Runs `argv`, in a fork that calls `prepare` first.
[[nodiscard]] RunResult run_with_takeover(const settings::Settings& settings, const Strings& argv,
                                          const std::function<void()>& prepare = {});

/// The record of the run above this process, if that is still going.
[[nodiscard]] std::optional<ipc::Record> outer_run();

/// `flags`, on top of this process's variables and of the settings of any run above it. Of two
/// confinements, the stricter holds.
[[nodiscard]] settings::Settings effective_settings(const settings::Settings& flags);

/// This process is pyext's, and so are its children: the run's library has no more to do in them.
void join_outer_run();

/// The reverse, for a Python that pyext has looked at and leaves as it is.
void leave_outer_run(const ipc::Record& run);

}  // namespace pyext::driver
