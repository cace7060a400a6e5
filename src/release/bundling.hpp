#pragma once

#include "release/inputs.hpp"
#include "release/wheel.hpp"

/// Which of conda-forge's packages end up in a wheel, and under which licences.
namespace pyext::release {

/// Readies a new prefix of libraries for being shipped, while its downloads are still there.
void prepare_for_bundling(const std::string& prefix);

/// The names of the project's conda packages whose headers or static libraries a build has read.
[[nodiscard]] Strings packages_compiled_in(const Inputs& inputs, const Toolchain& tools);

/// Puts into `wheel` the licences of the packages `compiled_in`, and of those whose libraries
/// auditwheel has added as `copies`. Gives a line such as "yaml 0.2.5 (MIT)" for each.
[[nodiscard]] Strings add_licences(UnpackedWheel& wheel, const Strings& copies,
                                   const Strings& compiled_in, const Toolchain& tools);

}  // namespace pyext::release
