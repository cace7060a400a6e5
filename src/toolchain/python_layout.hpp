#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "os/text.hpp"
#include "toolchain/executables.hpp"

namespace pyext::toolchain {

/// Whether files for every platform are meant, or those for this one (pyconfig.h, extensions).
enum class Platform : std::uint8_t { any, specific };
enum class Library : std::uint8_t { site, standard };

/// Where the target Python keeps its headers and libraries.
struct PythonLayout {
    std::string prefix;
    std::string exec_prefix;
    std::string base_prefix;
    std::string base_exec_prefix;
    std::string version;  ///< Such as "3.11".
    std::string abi_flags;
    std::string platlibdir;
    /// The folder that Python was built in, if it runs from there without having been installed.
    std::optional<std::string> build_tree;
    Variables config;

    [[nodiscard]] std::string include_dir(Platform platform,
                                          const std::optional<std::string>& other_prefix) const;
    [[nodiscard]] std::string library_dir(Platform platform, Library library,
                                          const std::optional<std::string>& other_prefix) const;

    /// What build_ext appends to the header search path.
    [[nodiscard]] Strings extension_include_dirs() const;
    /// What build_ext appends to the library search path.
    [[nodiscard]] Strings extension_library_dirs() const;
};

/// Whether `folder` holds a Python that was built but not installed.
[[nodiscard]] bool is_python_build_tree(const std::string& folder);

}  // namespace pyext::toolchain
