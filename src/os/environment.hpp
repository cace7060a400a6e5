#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace pyext::os {

using Environment = std::map<std::string, std::string, std::less<>>;

/// The process's variables, which follow a script's `os.environ`. The script may change them at
/// any time, so these three belong on a thread that holds the GIL: hand workers a copy.
[[nodiscard]] Environment current_environment();
[[nodiscard]] std::optional<std::string> get_variable(const std::string& name);
void set_variable(const std::string& name, const std::string& value);

}  // namespace pyext::os
