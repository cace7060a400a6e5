#include "os/remedies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::os {
namespace {

struct HelperLibrary {
    std::string_view module;
    std::string_view distribution;
    std::string_view keyword{};
};

constexpr auto helper_libraries = std::to_array<HelperLibrary>({
    {"Cython", "Cython"},
    {"cffi", "cffi", "cffi_modules"},
    {"mypyc", "mypy"},
    {"numpy", "numpy"},
    {"pbr", "pbr", "pbr"},
    {"pybind11", "pybind11"},
    {"setuptools_rust", "setuptools-rust", "rust_extensions"},
    {"setuptools_scm", "setuptools-scm", "use_scm_version"},
    {"skbuild", "scikit-build"},
    {"torch", "torch"},
    {"versioneer", "versioneer"},
});

struct BuildTool {
    std::string_view program;
    std::string_view source;
};

constexpr std::string_view c_compiler = "a C compiler (Debian: gcc)";
constexpr std::string_view cxx_compiler = "a C++ compiler (Debian: g++)";
constexpr std::string_view rust_toolchain = "Rust (rustup, or Debian: cargo)";

constexpr auto build_tools = std::to_array<BuildTool>({
    {"cc", c_compiler},
    {"gcc", c_compiler},
    {"c++", cxx_compiler},
    {"g++", cxx_compiler},
    {"clang", "Clang (Debian: clang)"},
    {"clang++", "Clang (Debian: clang)"},
    {"ar", "binutils"},
    {"cargo", rust_toolchain},
    {"rustc", rust_toolchain},
    {"cmake", "CMake (`pip install cmake`)"},
    {"cython", "Cython (`pip install Cython`)"},
    {"gfortran", "a Fortran compiler (Debian: gfortran)"},
    {"git", "Git (Debian: git)"},
    {"make", "GNU make (Debian: make)"},
    {"ninja", "Ninja (`pip install ninja`)"},
    {"nvcc", "the CUDA toolkit"},
    {"pkg-config", "pkg-config (Debian: pkgconf)"},
    {"swig", "SWIG (`pip install swig`)"},
});

std::optional<std::string> install_helper(std::string_view HelperLibrary::* field,
                                          std::string_view name, const NeedyPython& python) {
    const auto* const helper = std::ranges::find(helper_libraries, name, field);
    if (!python.unused_environment.empty()) {
        return fmt::format("this build ran on {}; to use the active environment, add `{}`",
                           text::printable(python.executable),
                           text::display_command({"--python", python.unused_environment}));
    }
    if (name.empty() || helper == helper_libraries.end()) {
        return std::nullopt;
    }
    if (python.is_isolated) {
        return fmt::format(
            "this build is isolated, and the project does not declare {0} in "
            "build-system.requires. "
            "To use the {0} that you have, pass --no-build-isolation; with uv you can also add it "
            "under tool.uv.extra-build-dependencies",
            helper->distribution);
    }
    const Strings command = {python.executable, "-m", "pip", "install",
                             std::string(helper->distribution)};
    return fmt::format("install {} with `{}`", helper->distribution,
                       text::display_command(command));
}

}  // namespace

std::optional<std::string> remedy_for_module(std::string_view module, const NeedyPython& python) {
    return install_helper(&HelperLibrary::module, module, python);
}

std::optional<std::string> remedy_for_keyword(std::string_view keyword, const NeedyPython& python) {
    return install_helper(&HelperLibrary::keyword, keyword, python);
}

std::optional<std::string> remedy_for_program(std::string_view program) {
    const std::string name = path::basename(program);
    for (const BuildTool& tool : build_tools) {
        // Python's own compiler usually carries the platform: x86_64-linux-gnu-gcc.
        if (name == tool.program || name.ends_with("-gnu-" + std::string(tool.program))) {
            return fmt::format("install {}", tool.source);
        }
    }
    return std::nullopt;
}

}  // namespace pyext::os
