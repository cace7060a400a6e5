#pragma once

#include <string>

#include "os/text.hpp"

/// The build requirements that old projects use without declaring them. Only these are ever added:
/// a name taken from an import could be anybody's package.
namespace pyext::repair {

/// The distribution that has this top-level module; empty if it is not in the table.
[[nodiscard]] std::string_view provider_of(std::string_view module);
[[nodiscard]] bool is_provider(std::string_view distribution);

/// The canonical name of a requirement for one of them that rules out later releases; else empty.
[[nodiscard]] std::string capped_provider(const std::string& requirement);

}  // namespace pyext::repair
