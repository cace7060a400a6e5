#pragma once

#include <string>
#include <vector>

#include "audit/rules/checks.hpp"

namespace pyext::audit {

/// A compile or link of the project's own code. Probes of the compiler are none.
struct CompilerCall {
    Place place{};
    std::string source{};  ///< Absolute; empty for a link.
    Strings argv{};
    bool is_extensions = false;  ///< Python's own flags apply to it.
    std::string linked{};        ///< The base name of the output, if it is a link that ran.
};

/// The commands that ran; and for an extension that was not built, those that its settings imply.
[[nodiscard]] std::vector<CompilerCall> compiler_calls(const CheckContext& at);

}  // namespace pyext::audit
