#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "os/text.hpp"

/// Formats of `PyArg_ParseTuple`, `Py_BuildValue` and their relatives that compile on every Python,
/// and then raise or overwrite memory.
namespace pyext::repair {

enum class FormatFault : std::uint8_t {
    none,
    int_lengths,     ///< `#` without PY_SSIZE_T_CLEAN.
    wide_strings,    ///< `u` or `Z`, and perhaps int lengths too.
    hidden_lengths,  ///< `#` without PY_SSIZE_T_CLEAN, where a `va_list` keeps them from being
                     ///< converted.
    cast_lengths,    ///< Likewise, where a cast does.
};

/// Whether an object that uses `symbols` and has these `constants`, from a `source` with this code,
/// could have a fault. It is cheap, and only saves the next function's time.
[[nodiscard]] bool may_have_format_fault(const Strings& symbols, std::string_view constants,
                                         std::string_view source, int python);

/// Asks the compiler of `argv`, which compiles `source`. Lengths that cannot be seen are taken for
/// ints if the code `is_old`: what is written for Python 3.13 is right without the macro.
[[nodiscard]] FormatFault format_fault_of(const Strings& argv, const std::string& source,
                                          int python, bool is_old);

}  // namespace pyext::repair
