#pragma once

#include <string>
#include <utility>
#include <vector>

#include "os/text.hpp"

namespace pyext::release {

/// Each is a file and the place for it.
using Deliveries = std::vector<std::pair<std::string, std::string>>;

/// Copies each file to its place. None appears before all are written, and no signal parts them.
void deliver(const Deliveries& files);

/// The names of the other wheels and sdists in `folder`, which `twine upload` would take along.
[[nodiscard]] Strings other_archives(const std::string& folder, const Deliveries& files);

}  // namespace pyext::release
