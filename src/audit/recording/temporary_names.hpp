#pragma once

#include <set>
#include <string>
#include <string_view>

namespace pyext::audit {

using TemporaryNames = std::set<std::string, std::less<>>;

/// Puts `*` and its suffix for each name in `text` that is directly in `$TMPDIR`, is among `known`,
/// or has the form that tempfile, mktemp or CMake give one.
[[nodiscard]] std::string without_temporary_names(std::string_view text,
                                                  const TemporaryNames& known = {});

}  // namespace pyext::audit
