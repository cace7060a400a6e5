#pragma once

#include <string>
#include <string_view>

#include "os/text.hpp"

/// What Python and setuptools have removed.
namespace pyext::port {

struct Removal {
    int minor;  ///< Of the first Python 3 that lacks them.
    /// Modules and their attributes, separated by spaces. `asyncio.sleep(loop=)` is a parameter.
    std::string_view names;
    std::string_view backport{};  ///< A requirement. `{}` stands for the module.
    std::string_view remover{};   ///< If that is not Python.
};

/// The row of `name`, or of a module above it. Null if there is none, or if Python 3.`minor` still
/// has it.
[[nodiscard]] const Removal* removal_of(std::string_view name, int minor);
/// All that Python 3.`minor` lacks.
[[nodiscard]] Strings removed_names(int minor);

/// Such as "Python 3.12".
[[nodiscard]] std::string remover_of(const Removal& removal);
/// The requirement that restores `name`; empty if there is none.
[[nodiscard]] std::string backport_of(std::string_view name, int minor);

}  // namespace pyext::port
