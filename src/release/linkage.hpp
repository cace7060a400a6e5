#pragma once

#include "release/inputs.hpp"
#include "release/wheel.hpp"

/// What a wheel's binaries need when they are loaded, as far as auditwheel cannot judge it.
namespace pyext::release {

/// The names of the libraries that they take from other Python packages, which are not to be copied
/// in. Throws if the wheel does not require such a package.
[[nodiscard]] Strings libraries_of_requirements(const UnpackedWheel& wheel,
                                                const LinkedLibraries& linked,
                                                const Target& target);

/// Throws for a symbol that only this machine would supply. A link lets that pass, without the
/// version by which auditwheel would know it, and so does an import here.
void check_against_old_glibc(const UnpackedWheel& wheel, const LinkedLibraries& linked,
                             const Target& target, const Policy& policy);

}  // namespace pyext::release
