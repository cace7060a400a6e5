#pragma once

#include <cstdint>
#include <string>

#include "check/contents.hpp"
#include "os/environment.hpp"

/// The symbols that would keep a compiled module from loading. This process must be the target
/// Python, since its symbols are those that the module finds.
namespace pyext::check {

struct MissingSymbols {
    Strings python{};
    Strings cxx{};  ///< Of the C++ runtime.
    Strings other{};
    /// Otherwise a library that this machine lacks might have them.
    bool has_all_libraries = true;

    [[nodiscard]] bool empty() const { return python.empty() && cxx.empty() && other.empty(); }
};

enum class Symbols : std::uint8_t { of_python_and_cxx, all };

/// Reads one table of `file`. Its libraries are not looked at, so any of them may have these.
[[nodiscard]] MissingSymbols suspect_symbols(const std::string& file, Symbols which);

/// Takes out what a shared library among `members` defines: a package may load that first.
void drop_symbols_of_members(MissingSymbols& missing, const Members& members);

/// Takes out what the libraries of `file` define. The dynamic loader finds them, and runs none.
void drop_symbols_of_libraries(MissingSymbols& missing, const std::string& file,
                               os::Environment variables);

}  // namespace pyext::check
