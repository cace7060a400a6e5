#pragma once

#include <cstdint>
#include <string>

#include "os/text.hpp"

namespace pyext::commands {

enum class MissingSource : std::uint8_t { error, ignore, newer };

/// distutils' `newer_group`: whether `target` is missing or older than a source. The sources are
/// looked at in order, so one that is missing throws `Error::system` only if none before is newer.
[[nodiscard]] bool is_any_newer(const Strings& sources, const std::string& target,
                                MissingSource missing);

}  // namespace pyext::commands
