#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "interpreters/target.hpp"
#include "os/text.hpp"

namespace pyext::interpreters {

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

/// When a Python installs pyext's import hook: as it starts, or once its backend needs setuptools.
enum class Startup : std::uint8_t { at_once, on_demand };

/// Sets the variables by which the Pythons that this process starts get the hook and the settings.
void export_for_python(const TargetPython& target, const settings::Settings& settings,
                       Startup startup);

/// Does what `python ARGUMENTS...` does, with pyext as its setuptools and its children's. Returns
/// the exit status, unless the process has become the interpreter. Call it once, with no other
/// threads.
[[nodiscard]] int run_python(const TargetPython& target, const settings::Settings& settings,
                             const Strings& arguments);

}  // namespace pyext::interpreters
