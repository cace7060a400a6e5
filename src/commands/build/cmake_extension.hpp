#pragma once

#include <map>
#include <optional>
#include <string>

#include "os/environment.hpp"
#include "os/text.hpp"

namespace pyext::commands {

/// One `pyext.CMakeExtension`, and what build_ext knows about it.
struct CMakeExtension {
    std::string name;
    std::string source_dir;
    Strings targets;
    std::map<std::string, std::string> defines;
    std::string build_dir;
    std::string python;
    std::optional<std::string> pybind11_dir;
    bool debug = false;
};

/// The command that configures the tree, or nothing if it is configured that way already. If the
/// settings have changed, the old configuration is forgotten, so that a dropped define does not
/// linger. Throws if there is no `cmake` or no CMakeLists.txt.
[[nodiscard]] std::optional<Strings> prepare_cmake_tree(const CMakeExtension& extension,
                                                        const os::Environment& environment);

/// To be called when the command of `prepare_cmake_tree` has succeeded.
void note_cmake_configured(const CMakeExtension& extension, const os::Environment& environment);

[[nodiscard]] Strings cmake_build_command(const CMakeExtension& extension);

struct CMakeProducts {
    std::string module;
    /// The project's shared libraries, under each of their names. They go beside the module.
    Strings libraries;
};

/// What the build has made. Throws if no library is named like the extension's last part.
[[nodiscard]] CMakeProducts cmake_products(const CMakeExtension& extension);

/// The CMake files, sources and headers below `source_dir`, for an sdist. Hidden folders, build
/// trees and virtual environments are left out.
[[nodiscard]] Strings cmake_source_files(const std::string& source_dir);

}  // namespace pyext::commands
