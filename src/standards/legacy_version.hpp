#pragma once

#include <string_view>

#include "os/text.hpp"

namespace pyext::standards {

/// Sorts any text as setuptools sorted versions before PEP 440: numbers by value, words before
/// "final" as pre-releases, and a dash as the start of a patch level.
[[nodiscard]] Strings legacy_version_key(std::string_view version);

}  // namespace pyext::standards
