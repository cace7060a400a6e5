#pragma once

#include <string_view>

namespace pyext::takeover {

/// Ends this process, which may not go on unguarded.
[[noreturn]] void give_up(std::string_view message);

/// Whether any Python, or a program that embeds one, is loaded in this process.
[[nodiscard]] bool has_python();

/// Has that Python run pyext/_guard.py, from the folder of `library`, before any other code. False
/// if it cannot be made to.
[[nodiscard]] bool guard_python(const char* library);

}  // namespace pyext::takeover
