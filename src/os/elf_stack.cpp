#include "os/elf_stack.hpp"

#include <elf.h>
#include <fcntl.h>

#include <array>
#include <cstring>

#include "os/files.hpp"

namespace pyext::os {
namespace {

constexpr std::string_view elf64_magic = ELFMAG "\x02";

/// All zeros if it lies outside.
template <typename Header>
Header header_at(std::string_view bytes, std::size_t offset) {
    Header header{};
    if (offset <= bytes.size() && sizeof header <= bytes.size() - offset) {
        std::memcpy(&header, bytes.data() + offset, sizeof header);
    }
    return header;
}

bool has_executable_note(std::string_view object) {
    const auto file = header_at<Elf64_Ehdr>(object, 0);
    const auto section = [&](std::size_t index) {
        return header_at<Elf64_Shdr>(object, file.e_shoff + index * sizeof(Elf64_Shdr));
    };
    for (std::size_t index = 0; index < file.e_shnum; ++index) {
        const std::size_t name = section(file.e_shstrndx).sh_offset + section(index).sh_name;
        if ((section(index).sh_flags & SHF_EXECINSTR) != 0 && name < object.size() &&
            object.substr(name).starts_with(".note.GNU-stack")) {
            return true;
        }
    }
    return false;
}

}  // namespace

bool wants_executable_stack(const std::string& file) {
    const Descriptor opened(::open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    std::array<char, 4096> start{};
    const std::string_view bytes(
        start.data(), status(opened).type == FileType::regular ? opened.read_some(start) : 0);
    const auto header = header_at<Elf64_Ehdr>(bytes, 0);
    for (std::size_t index = 0; bytes.starts_with(elf64_magic) && index < header.e_phnum; ++index) {
        const auto segment =
            header_at<Elf64_Phdr>(bytes, header.e_phoff + index * sizeof(Elf64_Phdr));
        if (segment.p_type == PT_GNU_STACK) {
            return (segment.p_flags & PF_X) != 0;
        }
    }
    return false;
}

bool runs_code_on_stack(std::string_view content) {
    for (std::size_t at = content.find(elf64_magic); at != std::string_view::npos;
         at = content.find(elf64_magic, at + 1)) {
        if (has_executable_note(content.substr(at))) {
            return true;
        }
    }
    return false;
}

}  // namespace pyext::os
