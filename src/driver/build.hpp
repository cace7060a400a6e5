#pragma once

#include <functional>

#include "interpreters/target.hpp"
#include "ipc/record.hpp"
#include "os/supervise.hpp"
#include "repair/verdict.hpp"
#include "sandbox/sandbox.hpp"
#include "settings/settings.hpp"

/// One build, from the request to its result.
namespace pyext::driver {

/// Carries out a hook that a front end has called in this very process.
class HookCaller {
public:
    virtual ~HookCaller() = default;

    /// Gives the exit status. For an attempt that cannot be followed by another.
    virtual int call_here(const ipc::Record& attempt) = 0;
    /// As `os::supervise`, with the attempt's `settings`.
    virtual os::Ending call_in_fork(const ipc::Record& attempt,
                                    const settings::Settings& settings) = 0;
};

/// Watches the attempts of a confined build, and reports on them in the driver's place.
class Observer {
public:
    virtual ~Observer() = default;

    /// Completes and publishes `attempt`, and runs `command`. Gives the exit status.
    virtual int run(const sandbox::Sandbox& box, const sandbox::Command& command,
                    ipc::Record attempt) = 0;
    /// The sandbox is still there.
    virtual void conclude(const std::vector<repair::Applied>& repairs,
                          const repair::Verdict& verdict) = 0;
};

/// A change to each isolated environment, once its requirements are installed.
struct EnvironmentChange {
    std::string key{};  ///< Names all that `apply` depends on.
    std::function<void(const std::string& folder)> apply{};
};

struct BuildRequest {
    /// A folder or an sdist. A script or a hook runs in that folder, unless it is confined or
    /// repaired. Any other goal gets a private copy.
    std::string source;
    ipc::Goal goal;
    interpreters::TargetPython python;
    /// They choose the environment (`isolated`), the confinement and the repairs.
    settings::Settings settings;
    /// The folder of the `pyext` package; by default that of this executable.
    std::string package{};
    /// A front end builds in several requests, of which each goes on from the last.
    bool is_for_front_end = false;
    HookCaller* caller = nullptr;
    Observer* observer = nullptr;

    // For an unconfined build that is one of many, as in a release.
    os::Environment variables{};  ///< For the attempts, but not for the installer.
    EnvironmentChange environment_change{};
    ipc::Slots slots{};
    /// The journal gets what each compile and link has read, whichever program starts it.
    bool wants_inputs = false;
};

struct BuildResult {
    os::Ending ending{};
    Strings archives{};  ///< Those that `pyext build` or the sandbox has put in place.
    /// What a hook returns: requirements, or the one name that it has made.
    Strings answer{};
    std::string exception{};  ///< What it has raised in a fork instead, pickled.
    std::vector<repair::Applied> repairs{};
    Strings requirements{};  ///< Of an isolated environment.
    Strings closing{};       ///< After a failure, for `repair::say_closing`.
    ipc::Entries journal{};  ///< Of the last attempt.
};

/// The only way to run a build. Throws for what keeps it from starting, and where nothing may leave
/// the sandbox.
[[nodiscard]] BuildResult build(BuildRequest request);

/// `python ARGUMENTS...`, of which the script, or `-c`, is at `script_at`. With repairs off, and
/// outside the sandbox and `pyext run`, this process becomes that Python. Gives the exit status.
[[nodiscard]] int build_with_script(const interpreters::TargetPython& python,
                                    const settings::Settings& settings, Strings arguments,
                                    std::size_t script_at);

/// For an sdist, packed or not, or when the settings ask for it.
[[nodiscard]] bool may_repair(const settings::Settings& settings, const std::string& source);

}  // namespace pyext::driver
