#pragma once

#include <string>

#include "ipc/record.hpp"
#include "os/text.hpp"
#include "standards/requirement.hpp"

/// The build requirements that old projects use without declaring them. Only these are ever added:
/// a name taken from an import could be anybody's package.
namespace pyext::repair {

/// The distribution that has this top-level module; empty if it is not in the table.
[[nodiscard]] std::string_view provider_of(std::string_view module);
[[nodiscard]] bool is_provider(std::string_view distribution);

/// The canonical name of a requirement for one of them that rules out later releases; else empty.
[[nodiscard]] std::string capped_provider(const std::string& requirement);

[[nodiscard]] bool excludes_cython_3(const std::string& requirement);

/// What the attempt's project asks of this distribution for its build, on this Python.
[[nodiscard]] std::vector<standards::Requirement> declared_for_build(const ipc::Record& attempt,
                                                                     std::string_view distribution);

/// What to install for a script that lacks `module`, of the requirements that the sdist declares
/// for running: the one of that name, or else all, since any of them may have it.
[[nodiscard]] Strings own_requirements_for(const ipc::Record& attempt, std::string_view module);

}  // namespace pyext::repair
