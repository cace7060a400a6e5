#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/text.hpp"

namespace pyext::toolchain {

/// Where a flag's value stands in an argv: a word, from an offset on.
struct ValuePlace {
    std::size_t word = 0;
    std::size_t offset = 0;

    [[nodiscard]] std::string read(const Strings& argv) const { return argv[word].substr(offset); }
    void write(Strings& argv, std::string_view value) const {
        argv[word].replace(offset, std::string::npos, value);
    }
};

/// What a command line does, as far as its words tell.
struct Invocation {
    enum class Kind : std::uint8_t { other, compile, link };

    Kind kind = Kind::other;
    /// The leading words that name the compiler and any launcher, as in `ccache gcc`.
    std::size_t program_words = 1;
    /// Whether the compiler is called nvcc, and so the words are read as nvcc reads them.
    bool is_nvcc = false;
    /// Set unless the kind is `other`.
    ValuePlace output{};
    /// The words that name files to compile or link. A compile's source is the first.
    std::vector<std::size_t> inputs{};
    /// The words of search paths and of other files that are named by a flag.
    std::vector<std::size_t> path_words{};
    /// The folders that prefix maps rename.
    Strings mapped_folders{};

    bool writes_dependencies = false;
    bool names_dependency_target = false;
    std::optional<ValuePlace> dependency_file{};

    bool has_debug_information = false;
    bool has_opaque_output = false;
    bool targets_host_processor = false;
    /// The first word because of which the command must run just as it is; empty if none.
    std::string unsupported{};
    /// The same, if the compiler is Clang.
    std::string unsupported_by_clang{};
    /// Whether a compile's source is C, C++, Objective-C or assembly.
    bool is_c_family = false;
    /// Whether it is a compile that no other can depend on, unlike one of Fortran or C++ modules.
    bool is_independent = false;

    /// Only the first word that is refused is kept.
    void refuse(std::string_view word) {
        if (unsupported.empty()) {
            unsupported = word;
        }
    }
};

[[nodiscard]] Invocation analyse(const Strings& argv);

[[nodiscard]] bool is_cxx_source(std::string_view path);

/// Whether `argv` is too long for the system, or for what the compiler adds to it for the linker.
[[nodiscard]] bool needs_response_file(const Strings& argv);
/// The text of a file that GCC, Clang and ar read as `words` when given `@file`.
[[nodiscard]] std::string response_file_text(const Strings& words);

}  // namespace pyext::toolchain
