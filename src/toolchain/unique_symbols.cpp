#include "toolchain/unique_symbols.hpp"

#include <elf.h>

#include <algorithm>
#include <cstddef>

#include "os/elf_sections.hpp"
#include "os/files.hpp"

namespace pyext::toolchain {

bool make_symbols_unique(const std::string& library,
                         const std::set<std::string, std::less<>>& names) {
    if (names.empty()) {
        return true;
    }
    const std::string bytes = os::read_regular_file(library);
    const std::vector<os::ElfSection> sections = os::elf_sections(bytes);
    const std::vector<os::ElfSymbol> symbols = os::elf_symbols(bytes, os::SymbolTable::dynamic);
    const auto table = std::ranges::find(sections, ".dynsym", &os::ElfSection::name);
    // The first row is empty, and not among `symbols`.
    if (table == sections.end() ||
        table->content.size() != (symbols.size() + 1) * sizeof(Elf64_Sym)) {
        return false;
    }
    std::string marked = bytes;
    auto at = static_cast<std::size_t>(table->content.data() - bytes.data());
    for (const os::ElfSymbol& symbol : symbols) {
        at += sizeof(Elf64_Sym);
        if (symbol.is_defined && names.contains(symbol.name)) {
            char& info = marked[at + offsetof(Elf64_Sym, st_info)];
            info =
                static_cast<char>(ELF64_ST_INFO(STB_GNU_UNIQUE, static_cast<unsigned char>(info)));
            marked[EI_OSABI] = ELFOSABI_GNU;
        }
    }
    os::write_file(library, marked);
    return true;
}

}  // namespace pyext::toolchain
