#pragma once

#include <string>
#include <string_view>

/// Versions, specifiers and requirements that old setuptools let through and whose meaning is
/// plain.
///
/// Each function returns valid text unchanged, rewrites what has one reading only, and otherwise
/// throws the `Error` of the strict parser.
namespace pyext::standards {

/// Repairs "1.0.", "1.0 beta 2" and "1.0-final".
std::string repair_version(std::string_view text);

/// Repairs ">=3.", ">=3.6.*", "==1.x", ">=1.9+cpu", ">='2.7'" and the missing comma in ">=1 <2".
/// ">3.6.*", "<=3.6.*", "~=3" and a version without a comparison have two readings.
std::string repair_specifiers(std::string_view text);

/// Repairs the specifiers of a requirement, and a semicolon with no marker after it.
std::string repair_requirement(std::string_view text);

}  // namespace pyext::standards
