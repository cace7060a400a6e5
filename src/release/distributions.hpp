#pragma once

#include <string>
#include <vector>

#include "os/text.hpp"

namespace pyext::release {

/// A Python package as an installer has recorded it.
struct Distribution {
    std::string name;
    std::string version;
    bool is_for_any_platform = false;
    Strings files{};  ///< Those in its `site-packages`, by their names there, without metadata.
};

[[nodiscard]] std::vector<Distribution> distributions_in(const std::string& site_packages);

/// The build environment that holds `file`; empty if none does.
[[nodiscard]] std::string build_environment_of(const std::string& file);

}  // namespace pyext::release
