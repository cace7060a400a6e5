#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace pyext::os {

using Environment = std::map<std::string, std::string, std::less<>>;

/// Empty if it is unset.
[[nodiscard]] inline std::string value_in(const Environment& variables, std::string_view name) {
    const auto found = variables.find(name);
    return found == variables.end() ? std::string() : found->second;
}

/// `variables` with `changes` on top.
[[nodiscard]] inline Environment overlay(const Environment& variables, Environment changes) {
    changes.insert(variables.begin(), variables.end());
    return changes;
}

/// The process's variables, which follow a script's `os.environ`. The script may change them at
/// any time, so these three belong on a thread that holds the GIL: hand workers a copy.
[[nodiscard]] Environment current_environment();
[[nodiscard]] std::optional<std::string> get_variable(const std::string& name);
void set_variable(const std::string& name, const std::string& value);

}  // namespace pyext::os
