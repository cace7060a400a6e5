#pragma once

#include "release/conda.hpp"

namespace pyext::release {

/// The compilers and the libraries for one architecture.
struct Toolchain {
    const Architecture* architecture = nullptr;
    std::string prefix{};     ///< Of conda-forge's GCC. Empty for this machine's own compiler.
    std::string libraries{};  ///< The prefix of the project's conda packages, if it names any.
    std::string programs{};   ///< A folder with `gcc`, `ar` and so on, if they are not on `PATH`.
    /// Those that select all this. They are the same for every Python, so that their builds share
    /// objects.
    os::Environment variables{};

    [[nodiscard]] bool is_fetched() const { return !prefix.empty(); }
    /// Empty unless it is fetched.
    [[nodiscard]] std::string sysroot() const;
    /// Where its shared libraries are, and the project's.
    [[nodiscard]] Strings library_folders() const;
    /// The path of one of the compiler's own files or programs.
    [[nodiscard]] std::string find_file(const std::string& name) const;
    [[nodiscard]] std::string find_program(const std::string& name) const;

    /// Keeps the name of a folder with headers out of `__FILE__` and debug information.
    void hide_folder(const std::string& folder, const std::string& alias);
};

/// One for each of the options' architectures: the user's `CC` or a manylinux image's compiler if
/// that is for it, and otherwise conda-forge's.
[[nodiscard]] std::vector<Toolchain> prepare_toolchains(const Options& options, Conda& conda);

}  // namespace pyext::release
