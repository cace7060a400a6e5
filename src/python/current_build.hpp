#pragma once

#include <memory>
#include <optional>
#include <string>

#include "exec/executor.hpp"
#include "repair/command_repairer.hpp"
#include "settings/settings.hpp"
#include "store/store.hpp"

/// Owns the settings, the cache and the executor of the build that this process runs. Each is made
/// when it is first needed. Call these with the GIL held.
namespace pyext::python {

/// From the variables that the process had when pyext was activated, or the hook was called.
[[nodiscard]] const settings::Settings& current_settings();
/// Null if it is off.
[[nodiscard]] const std::shared_ptr<store::Store>& current_cache();
[[nodiscard]] exec::Executor& current_executor();

/// A PEP 517 hook starts. If its settings are new, so are its cache and its executor.
void use_settings(const settings::Settings& settings);
/// An empty record outside a build.
[[nodiscard]] const ipc::Record& current_attempt();
[[nodiscard]] repair::CommandRepairer& current_repairer();
/// This process is part of `attempt` from now on, with a new executor.
void use_attempt(ipc::Record attempt);

/// That of the `pyext` package.
[[nodiscard]] std::string package_folder();

/// Below a build's CMake or make: works for that build from now on. False if there is none.
bool join_outer_build();

[[nodiscard]] os::Environment variables_at_activation();
/// `sys.path`.
[[nodiscard]] Strings import_path();
/// Whether this Python runs in an environment that a front end has made for one build.
[[nodiscard]] bool is_isolated_by_frontend();

/// The `depends` of the extension or library that this thread is building, if it is building one.
[[nodiscard]] std::optional<Strings>& target_depends();

/// The context of a job that is issued now. It also sizes the pool.
std::shared_ptr<const exec::Context> capture_context(
    const std::optional<os::Environment>& env = {},
    const std::optional<std::string>& directory = {});

}  // namespace pyext::python
