#include "release/platforms.hpp"

#include <elf.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/text.hpp"

namespace pyext::release {
namespace {

constexpr auto architecture_rows = std::to_array<Architecture>({
    {"x86_64", "linux-64", EM_X86_64},
    {"aarch64", "linux-aarch64", EM_AARCH64},
});

constexpr auto policy_rows = std::to_array<Policy>({
    {"2_28", "2.28", 24, 11},
    {"2_17", "2.17", 19, 7},
});

/// The 28 of "2_28_x86_64".
std::optional<long long> glibc_minor(std::string_view name) {
    return text::to_integer(text::partition(text::partition(name, "2_").after, "_").before);
}

}  // namespace

bool Architecture::is_native() const {
    return name == text::partition(PYEXT_MULTIARCH, "-").before;
}

bool Policy::is_met_by(std::string_view platforms) const {
    return std::ranges::any_of(text::split(platforms, "."), [&](const std::string& tag) {
        return tag.starts_with("manylinux_2_") && glibc_minor(tag) <= glibc_minor(name);
    });
}

std::span<const Architecture> architectures() { return architecture_rows; }

const Architecture& native_architecture() {
    const auto* const row = std::ranges::find_if(architecture_rows, &Architecture::is_native);
    if (row == architecture_rows.end()) {
        throw Error(ErrorKind::usage, "pyext release runs only on x86_64 and aarch64");
    }
    return *row;
}

std::span<const Policy> policies() { return policy_rows; }

}  // namespace pyext::release
