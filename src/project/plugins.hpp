#pragma once

#include <string>
#include <vector>

#include "os/text.hpp"

namespace pyext::project {

struct Plugin {
    std::string name;
    std::string module;
    std::string attribute;  ///< Dotted; empty if the module itself is meant.

    bool operator==(const Plugin&) const = default;
};

/// The entry points in `group` of the distributions on `search_path`, but for those that pyext
/// replaces. Malformed lines are passed over, since the user cannot correct them.
[[nodiscard]] std::vector<Plugin> find_plugins(const Strings& search_path,
                                               const std::string& group);

}  // namespace pyext::project
