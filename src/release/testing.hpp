#pragma once

#include "release/builds.hpp"

namespace pyext::release {

struct WheelTest {
    const Options& options;
    const KeptEnvironment& tools;
    const Target& target;  ///< It must have a runner.
    std::string wheel;
    /// It needs a libstdc++ that this machine may lack, and gets the toolchain's.
    bool needs_toolchains_runtime = false;
};

/// Installs the wheel in a clean environment, imports it, and runs the options' test. Throws if
/// any of that fails. Gives the modules that could not be imported here, through no fault of
/// theirs.
[[nodiscard]] Strings test_wheel(const WheelTest& test);

}  // namespace pyext::release
