#include "release/cxx_runtime.hpp"

#include <algorithm>
#include <set>

#include "os/elf_sections.hpp"
#include "os/elf_symbols.hpp"
#include "os/files.hpp"

namespace pyext::release {
namespace {

bool is_too_new(std::string_view version, const Policy& policy) {
    const auto exceeds = [&](std::string_view start, int newest) {
        return version.starts_with(start) &&
               text::to_integer(version.substr(start.size())).value_or(0) > newest;
    };
    return exceeds("GLIBCXX_3.4.", policy.glibcxx) || exceeds("CXXABI_1.3.", policy.cxxabi);
}

}  // namespace

bool needs_newer_runtime(const UnpackedWheel& wheel, const Policy& policy) {
    return std::ranges::any_of(wheel.binaries(), [&](const archive::ZipMember& binary) {
        const std::string bytes = os::read_file(binary.file);
        const auto sections = os::elf_sections(bytes);
        const auto names = std::ranges::find(sections, ".dynstr", &os::ElfSection::name);
        return names != sections.end() &&
               std::ranges::any_of(text::split(names->content, std::string_view("\0", 1)),
                                   [&](const auto& name) { return is_too_new(name, policy); });
    });
}

std::string binary_sharing_cxx(const UnpackedWheel& wheel, const Toolchain& tools) {
    Strings listed = os::defined_symbols(tools.find_file("libstdc++.so.6"));
    // glibc's vector functions are spelled like C++ names.
    extend(listed, os::defined_symbols(tools.find_file("libmvec.so.1")));
    const std::set<std::string> of_runtime(listed.begin(), listed.end());
    for (const archive::ZipMember& binary : wheel.binaries()) {
        if (std::ranges::any_of(os::undefined_symbols(binary.file), [&](const std::string& name) {
                return name.starts_with("_Z") && !of_runtime.contains(name);
            })) {
            return binary.name;
        }
    }
    return {};
}

}  // namespace pyext::release
