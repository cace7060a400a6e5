#include "release/wheel.hpp"

#include <elf.h>
#include <fcntl.h>

#include <algorithm>
#include <cstring>

#include "archive/unpack.hpp"
#include "archive/wheel_writer.hpp"
#include "os/elf_sections.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "standards/core_metadata.hpp"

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

std::string soname_of(const std::string& library) {
    const std::string bytes = os::read_file(library);
    const auto sections = os::elf_sections(bytes);
    const auto content_of = [&](std::string_view name) {
        const auto found = std::ranges::find(sections, name, &os::ElfSection::name);
        return found == sections.end() ? std::string_view() : found->content;
    };
    const std::string_view names = content_of(".dynstr");
    Elf64_Dyn entry{};
    for (std::string_view rest = content_of(".dynamic"); rest.size() >= sizeof(entry);
         rest.remove_prefix(sizeof(entry))) {
        std::memcpy(&entry, rest.data(), sizeof(entry));
        if (entry.d_tag == DT_SONAME && entry.d_un.d_val < names.size()) {
            const std::string_view name = names.substr(entry.d_un.d_val);
            return std::string(name.substr(0, name.find('\0')));
        }
    }
    return path::basename(library);
}

UnpackedWheel::UnpackedWheel(const std::string& wheel) {
    archive::unpack_sdist(wheel, folder_.path());
    members_ = check::members_below(folder_.path());
    std::ranges::copy_if(
        members_, std::back_inserter(binaries_),
        [](const archive::ZipMember& member) { return elf_machine(member.file).has_value(); });
}

std::string UnpackedWheel::dist_info() const {
    for (const archive::ZipMember& member : members_) {
        const auto [folder, rest, has_folder] = text::partition(member.name, "/");
        if (folder.ends_with(".dist-info") && rest == "METADATA") {
            return std::string(folder);
        }
    }
    throw Error(ErrorKind::file, "the wheel has no METADATA");
}

std::string UnpackedWheel::dist_info_file(std::string_view name) const {
    return os::read_regular_file(path::join(folder_.path(), dist_info(), name));
}

std::vector<standards::Requirement> UnpackedWheel::requirements() const {
    auto fields = standards::parse_core_metadata(dist_info_file("METADATA"));
    std::vector<standards::Requirement> all;
    for (const std::string& line : fields["install_requires"]) {
        all.push_back(standards::Requirement::parse(line));
    }
    return all;
}

void UnpackedWheel::add_to_dist_info(const std::string& name, const std::string& file) {
    const std::string whole = path::join(dist_info(), name);
    if (std::ranges::count(members_, whole, &archive::ZipMember::name) == 0) {
        members_.push_back({whole, file});
    }
}

void UnpackedWheel::write(const std::string& wheel, const settings::Settings& settings) const {
    archive::write_wheel(wheel, members_, archive::ZipOptions::of(settings, nullptr));
}

}  // namespace pyext::release
