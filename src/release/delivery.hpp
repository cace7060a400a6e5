#pragma once

#include <string>
#include <utility>
#include <vector>

namespace pyext::release {

/// Copies each file to its place. None appears before all are written.
void deliver(const std::vector<std::pair<std::string, std::string>>& files);

}  // namespace pyext::release
