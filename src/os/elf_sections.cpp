#include "os/elf_sections.hpp"

#include <link.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace pyext::os {
namespace {

std::string_view bytes_from(std::string_view bytes, std::uint64_t offset) {
    return bytes.substr(std::min<std::uint64_t>(offset, bytes.size()));
}

template <typename Record>
Record record_at(std::string_view bytes, std::uint64_t offset) {
    Record record{};
    if (bytes_from(bytes, offset).size() >= sizeof record) {
        std::memcpy(&record, bytes.data() + offset, sizeof record);
    }
    return record;
}

ElfSymbol::Binding binding_of(const ElfW(Sym) & symbol) {
    switch (ELF64_ST_BIND(symbol.st_info)) {
        case STB_LOCAL:
            return ElfSymbol::Binding::local;
        case STB_GLOBAL:
            return ElfSymbol::Binding::global;
        default:
            return ElfSymbol::Binding::other;
    }
}

class SectionTable {
public:
    explicit SectionTable(std::string_view file)
        : file_(file), header_(record_at<ElfW(Ehdr)>(file, 0)) {}

    // Numbers that are too large for the file's header are in the first row.
    [[nodiscard]] std::uint64_t size() const {
        if (!file_.starts_with(ELFMAG) || header_.e_shentsize != sizeof(ElfW(Shdr))) {
            return 0;
        }
        return std::min<std::uint64_t>(header_.e_shnum != 0 ? header_.e_shnum : row(0).sh_size,
                                       file_.size() / sizeof(ElfW(Shdr)));
    }
    [[nodiscard]] std::uint64_t index_of_names() const {
        return header_.e_shstrndx != SHN_XINDEX ? header_.e_shstrndx : row(0).sh_link;
    }

    [[nodiscard]] ElfW(Shdr) row(std::uint64_t index) const {
        return record_at<ElfW(Shdr)>(file_, header_.e_shoff + (index * sizeof(ElfW(Shdr))));
    }
    [[nodiscard]] std::string_view content(std::uint64_t index) const {
        return bytes_from(file_, row(index).sh_offset).substr(0, row(index).sh_size);
    }
    [[nodiscard]] std::string_view string(std::uint64_t index, std::uint64_t offset) const {
        const std::string_view rest = bytes_from(content(index), offset);
        return rest.substr(0, rest.find('\0'));
    }

private:
    std::string_view file_;
    ElfW(Ehdr) header_;
};

}  // namespace

std::vector<ElfSection> elf_sections(std::string_view file) {
    const SectionTable table(file);
    std::vector<ElfSection> sections(table.size());
    for (std::uint64_t index = 0; index < sections.size(); ++index) {
        sections[index] = {table.string(table.index_of_names(), table.row(index).sh_name),
                           table.content(index)};
    }
    return sections;
}

std::vector<ElfSymbol> elf_symbols(std::string_view file, SymbolTable which) {
    const unsigned type = which == SymbolTable::full ? SHT_SYMTAB : SHT_DYNSYM;
    const SectionTable table(file);
    std::vector<ElfSymbol> symbols;
    for (std::uint64_t index = 0; index < table.size(); ++index) {
        const ElfW(Shdr) row = table.row(index);
        const std::string_view records = row.sh_type == type ? table.content(index) : "";
        for (std::uint64_t at = sizeof(ElfW(Sym)); at < records.size(); at += sizeof(ElfW(Sym))) {
            const auto symbol = record_at<ElfW(Sym)>(records, at);
            symbols.push_back({.name = table.string(row.sh_link, symbol.st_name),
                               .is_defined = symbol.st_shndx != SHN_UNDEF,
                               .binding = binding_of(symbol)});
        }
    }
    return symbols;
}

}  // namespace pyext::os
