#include "release/wheel.hpp"

#include <elf.h>
#include <fcntl.h>

#include <algorithm>

#include "archive/unpack.hpp"
#include "archive/wheel_writer.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::release {

WheelName::WheelName(const std::string& file) {
    constexpr std::size_t fewest_parts = 5;
    Strings parts = text::split(path::without_extension(path::basename(file)), "-");
    if (parts.size() < fewest_parts) {
        throw Error(ErrorKind::file, text::quoted(path::basename(file)) + " is no wheel's name");
    }
    for (std::string* const tag : {&platforms, &abi, &python}) {
        *tag = parts.back();
        parts.pop_back();
    }
    stem = text::join(parts, "-");
}

bool WheelName::serves(const interpreters::TargetPython& target) const {
    const bool is_free_threaded = target.version.ends_with('t');
    const Strings abis = text::split(abi, ".");
    const bool is_stable = text::is_among(is_free_threaded ? "abi3t" : "abi3", abis);
    const bool needs_no_abi = text::is_among("none", abis);
    return std::ranges::any_of(text::split(python, "."), [&](const std::string& tag) {
        const auto minor = text::to_integer(text::partition(tag, "3").after);
        if (tag.starts_with("py3")) {
            return needs_no_abi && minor.value_or(0) <= target.minor();
        }
        if (!tag.starts_with("cp3") || !minor) {
            return false;
        }
        return is_stable ? *minor <= target.minor()
                         : *minor == target.minor() &&
                               (needs_no_abi || abi == tag + (is_free_threaded ? "t" : ""));
    });
}

std::string WheelName::widest_platform() const {
    Strings tags = text::split(platforms, ".");
    std::erase_if(tags, [](const std::string& tag) { return !tag.starts_with("manylinux_"); });
    const auto order = [](const std::string& tag) { return std::pair(tag.size(), tag); };
    return tags.empty() ? platforms : std::ranges::min(tags, {}, order);
}

std::optional<unsigned> elf_machine(const std::string& file) {
    Elf64_Ehdr header{};
    const std::size_t size = os::Descriptor::open(file, O_RDONLY)
                                 .read_some({reinterpret_cast<char*>(&header), sizeof(header)});
    const bool is_elf =
        size == sizeof(header) &&
        std::string_view(reinterpret_cast<char*>(header.e_ident), SELFMAG) == ELFMAG;
    return is_elf && (header.e_type == ET_DYN || header.e_type == ET_EXEC)
               ? std::optional<unsigned>(header.e_machine)
               : std::nullopt;
}

UnpackedWheel::UnpackedWheel(const std::string& wheel) {
    archive::unpack_sdist(wheel, folder_.path());
    members_ = check::members_below(folder_.path());
    std::ranges::copy_if(
        members_, std::back_inserter(binaries_),
        [](const archive::ZipMember& member) { return elf_machine(member.file).has_value(); });
}

std::string UnpackedWheel::dist_info_file(std::string_view name) const {
    const auto found = std::ranges::find_if(members_, [&](const archive::ZipMember& member) {
        const auto [folder, rest, has_folder] = text::partition(member.name, "/");
        return folder.ends_with(".dist-info") && rest == name;
    });
    return found == members_.end() ? "" : os::read_file(found->file);
}

void UnpackedWheel::write(const std::string& wheel, const settings::Settings& settings) const {
    archive::write_wheel(wheel, members_, archive::ZipOptions::of(settings, nullptr));
}

}  // namespace pyext::release
