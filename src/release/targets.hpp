#pragma once

#include "release/pythons.hpp"

namespace pyext::release {

/// One Python on one architecture.
struct Target {
    const Toolchain* tools = nullptr;
    interpreters::TargetPython python{};  ///< Runs the build, and so is this machine's.
    std::string headers{};                ///< The folder with the target's `Python.h`.
    /// Runs the wheel. It has no executable where that would take qemu, and there is none.
    interpreters::TargetPython runner{};

    // Only for another architecture.
    std::string foreign_prefix{};  ///< Of its Python.
    std::string emulator{};        ///< A script that runs its programs; empty without qemu.

    [[nodiscard]] const Architecture& architecture() const { return *tools->architecture; }
    [[nodiscard]] bool is_cross() const { return !architecture().is_native(); }
    /// Such as "Python 3.14t on x86_64".
    [[nodiscard]] std::string label() const;
    /// Those of the compiled modules that its Python imports.
    [[nodiscard]] Strings suffixes() const;
};

/// Fetches what is missing.
[[nodiscard]] Target prepare_target(const interpreters::TargetPython& wanted,
                                    const Toolchain& tools, const Options& options, Conda& conda);

}  // namespace pyext::release
