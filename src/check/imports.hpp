#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "check/contents.hpp"
#include "os/environment.hpp"

/// Importing modules, each in a new process. That runs the package's code with this process's
/// rights, so call these where the build itself was allowed to run.
namespace pyext::check {

struct Importer {
    std::string python;
    std::string package;  ///< The folder of the `pyext` package.
    os::Environment variables = os::current_environment();
};

struct Import {
    enum class State : std::uint8_t {
        works,
        unchecked,  ///< This machine lacks a third-party requirement, a library or a device.
        refused,    ///< With an `ImportError` from loading it, which a package may catch.
        fails,
    };

    std::string module;
    State state = State::works;
    std::string reason{};  ///< One printable line.

    [[nodiscard]] bool has_failed() const { return state >= State::refused; }
};

/// Imports each of `modules`. `folder`, unless it is empty, is taken for a further site-packages.
[[nodiscard]] std::vector<Import> import_modules(const Importer& importer,
                                                 const std::string& folder, const Strings& modules);

/// Imports each top-level package and compiled module of the file `wheel`, which need not be
/// installed. Throws if it cannot be unpacked.
[[nodiscard]] std::vector<Import> import_wheel(const Importer& importer, const std::string& wheel);

/// Whether `file` has the function by which Python starts a module. A library for ctypes has none,
/// or a dummy for Windows' linker, which calls nothing of Python's.
[[nodiscard]] bool has_init_function(const std::string& file);

/// Whether the code in `folder` asks for `module`, which cannot be loaded, and goes on without it.
[[nodiscard]] bool is_done_without(const Importer& importer, const std::string& folder,
                                   const std::string& module);

}  // namespace pyext::check
