#pragma once

#include <map>
#include <string>

#include "os/text.hpp"

namespace pyext::port {

/// An installed package.
struct Distribution {
    Strings modules{};  ///< At the top, or directly inside a namespace package.
    Strings requirements{};
    Strings sources{};  ///< Its Python files but for tests and the like, from site-packages.
};

struct Distributions {
    /// Reads the records in `site`. Nothing that was installed has had a chance to change them.
    [[nodiscard]] static Distributions in(const std::string& site);

    std::map<std::string, Distribution> packages;

    /// The package that has the dotted `name`, or a module above it; empty if there is none.
    [[nodiscard]] std::string owner_of(const std::string& name) const;
    [[nodiscard]] std::string owner_of_file(const std::string& file) const;
};

}  // namespace pyext::port
