#pragma once

#include <optional>
#include <string>

#include "os/text.hpp"

/// What a C file that Cython has generated says about its origin.
namespace pyext::repair {

/// From its first line; nothing for any other file.
[[nodiscard]] std::optional<std::string> cython_version_of(const std::string& file);

[[nodiscard]] bool is_c_file(const std::string& name);

/// The newest minor version of Python 3 that the output of this Cython compiles for.
[[nodiscard]] int newest_python_for_cython(const std::string& version);

struct CythonOrigin {
    std::string version;
    std::string source;  ///< The .pyx; empty if it is not shipped as it was then.
    std::string module;
    bool has_true_division = false;  ///< As with language level 3.
    std::string string_type;         ///< The directives `c_string_type`
    std::string string_encoding;     ///< and `c_string_encoding`; empty for their defaults.

    /// Whether making it again might help on this minor version of Python 3.
    [[nodiscard]] bool is_replaceable(int python) const;
};

/// The .pyx is looked for beside `file`, then below the current folder.
[[nodiscard]] std::optional<CythonOrigin> read_cython_origin(const std::string& file);

}  // namespace pyext::repair
