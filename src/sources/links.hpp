#pragma once

#include <optional>
#include <string>

#include "standards/requirement.hpp"

namespace pyext::sources {

/// The URL of the sdist of the release that an installer would choose for `wanted`; empty if that
/// release has none, and nothing if there is no such release. `listing` is the output of
/// `_fetch.py links`.
[[nodiscard]] std::optional<std::string> choose_sdist(const standards::Requirement& wanted,
                                                      const std::string& listing,
                                                      bool takes_prereleases);

/// Whether a specifier is a single `==`, without a wildcard.
[[nodiscard]] bool is_one_version(const std::string& specifier);

}  // namespace pyext::sources
