#pragma once

#include <string_view>

namespace pyext::audit {

/// Something that setuptools 84 still has. What it has dropped is in project/legacy_table.hpp.
struct Deprecation {
    /// A module or an attribute; or a keyword, followed by "=".
    std::string_view name;
    std::string_view rule;
    std::string_view status;       ///< With the release that changed it.
    std::string_view replacement;  ///< An imperative clause.
};

/// The first row for `name` or for a module that it lies in; null if there is none.
[[nodiscard]] const Deprecation* find_deprecation(std::string_view name);

/// The row that one of pyext's own warnings is about; null if there is none.
[[nodiscard]] const Deprecation* deprecation_behind(std::string_view warning);

}  // namespace pyext::audit
