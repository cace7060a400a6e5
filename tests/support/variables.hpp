#pragma once

#include <map>
#include <string>

#include "toolchain/executables.hpp"

namespace pyext::testing {

inline toolchain::Variables variables(std::map<std::string, std::string> values) {
    return [values = std::move(values)](const std::string& name) {
        const auto found = values.find(name);
        return found == values.end() ? std::nullopt : std::optional(found->second);
    };
}

}  // namespace pyext::testing
