#pragma once

#include <functional>
#include <string>

#include "os/descriptor.hpp"
#include "os/text.hpp"
#include "settings/settings.hpp"

/// PEP 517 hooks, called in a frontend's process and carried out in the sandbox.
namespace pyext::sandbox {

struct HookCall {
    std::string hook;
    /// The Python command that calls the hook. It gets more arguments: a folder for the results,
    /// where requirements go in `requirements`, one a line; and then the entries of its `sys.path`.
    Strings argv;
    Strings import_path;      ///< The caller's `sys.path`; empty if `site` has not run there.
    std::string package;      ///< The folder of the `pyext` package.
    std::string destination;  ///< The frontend's folder for the result, if the hook has one.
    /// Is given the account of `pyext run` that the build has written, which nobody has checked.
    std::function<void(std::string_view)> on_account;
};

/// Runs the hook on the project in the current folder. Returns the requirements that it asks for,
/// or the one name that it has put in `destination`. Throws if it fails, or if its result is not
/// safe to hand to a frontend.
[[nodiscard]] Strings run_hook(const HookCall& call, const settings::Settings& settings);

/// From the file `requirements` that a build has written in `folder`. They are installed outside
/// the sandbox, so it throws for one that names a URL or a file.
[[nodiscard]] Strings checked_requirements(const os::Descriptor& folder);

}  // namespace pyext::sandbox
