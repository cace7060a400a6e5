#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

/// The processors and the manylinux policies that a release can be for.
namespace pyext::release {

struct Architecture {
    std::string_view name;   ///< As `uname -m` and wheel tags have it.
    std::string_view conda;  ///< Its folder in a conda channel.
    unsigned elf_machine;

    [[nodiscard]] bool is_native() const;
};

struct Policy {
    std::string_view name;  ///< Such as "2_28".
    std::string_view glibc;
    /// The last number of the newest GLIBCXX_3.4.N and CXXABI_1.3.N that a wheel may need.
    int glibcxx;
    int cxxabi;

    /// Whether every system with this policy's glibc takes a wheel with one of the `platforms`,
    /// which dots separate.
    [[nodiscard]] bool is_met_by(std::string_view platforms) const;
};

[[nodiscard]] std::span<const Architecture> architectures();
/// Throws `ErrorKind::usage` on a processor that is not among them.
[[nodiscard]] const Architecture& native_architecture();
/// The default comes first.
[[nodiscard]] std::span<const Policy> policies();

}  // namespace pyext::release
