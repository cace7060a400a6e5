#pragma once

#include <optional>
#include <string>

#include "cli/target.hpp"
#include "os/text.hpp"

namespace pyext::cli {

/// How a target is run: embedded from its libpython, or by its own executable, which then imports
/// the engine.
struct Hosting {
    std::optional<std::string> libpython;  ///< Set if embedded.
    std::string reason;

    [[nodiscard]] std::string describe() const {
        return (libpython ? "embedded, because " : "imported, because ") + reason;
    }
};

/// Embeds only where the process then behaves as the target's own executable would, and is as fast.
[[nodiscard]] Hosting choose_hosting(const TargetPython& target,
                                     const settings::Settings& settings);

/// Does what `python ARGUMENTS...` does, with pyext as its setuptools and its children's. Returns
/// the exit status, unless the process has become the interpreter. Call it once, with no other
/// threads.
[[nodiscard]] int run_python(const TargetPython& target, const settings::Settings& settings,
                             const Strings& arguments);

/// The same for the function `main` of one of pyext's own modules, with `folder` as the current
/// one.
int run_module(const TargetPython& target, const settings::Settings& settings,
               const std::string& folder, const std::string& module, const Strings& arguments);

}  // namespace pyext::cli
