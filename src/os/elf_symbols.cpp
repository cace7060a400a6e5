#include "os/elf_symbols.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstring>

#include "os/files.hpp"

namespace pyext::os {
namespace {

/// Zeros, beyond the end.
template <typename Record>
Record record_at(std::string_view bytes, std::size_t offset) {
    Record record{};
    if (offset < bytes.size() && bytes.size() - offset >= sizeof record) {
        std::memcpy(&record, bytes.data() + offset, sizeof record);
    }
    return record;
}

}  // namespace

Strings undefined_symbols(const std::string& file) {
    const std::string bytes = read_regular_file(file);
    const auto header = record_at<ElfW(Ehdr)>(bytes, 0);
    Strings names;
    if (!bytes.starts_with(ELFMAG) || header.e_shentsize != sizeof(ElfW(Shdr))) {
        return names;
    }
    const auto section = [&](std::size_t index) {
        return record_at<ElfW(Shdr)>(bytes, header.e_shoff + (index * sizeof(ElfW(Shdr))));
    };
    for (std::size_t index = 0; index < header.e_shnum; ++index) {
        const auto table = section(index);
        const std::size_t size = table.sh_type == SHT_DYNSYM ? table.sh_size : 0;
        for (std::size_t at = 0; at < std::min(size, bytes.size()); at += sizeof(ElfW(Sym))) {
            const auto symbol = record_at<ElfW(Sym)>(bytes, table.sh_offset + at);
            const std::size_t name = section(table.sh_link).sh_offset + symbol.st_name;
            if (symbol.st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL &&
                name < bytes.size()) {
                names.emplace_back(bytes.c_str() + name);
            }
        }
    }
    return names;
}

bool is_defined_in_process(const std::string& symbol) {
    return ::dlsym(RTLD_DEFAULT, symbol.c_str()) != nullptr;
}

}  // namespace pyext::os
