#pragma once

#include <string>
#include <string_view>

/// SPDX licence expressions, as PEP 639 uses them.
namespace pyext::standards {

/// Gives identifiers their listed spelling and operators their capitals: "mit or(0bsd)" gives "MIT
/// OR (0BSD)". Throws `Error` for bad grammar or an identifier that SPDX does not list.
std::string canonical_license_expression(std::string_view expression);

}  // namespace pyext::standards
