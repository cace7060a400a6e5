#include "os/elf.hpp"

#include <fcntl.h>
#include <gelf.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "os/descriptor.hpp"
#include "os/elf_sections.hpp"
#include "os/files.hpp"

namespace pyext::os {
namespace {

/// The file may be hostile, and each entry costs a string.
constexpr std::uint64_t largest_dynamic_table = 4096 * sizeof(GElf_Dyn);
constexpr std::size_t largest_streamed_elf = std::size_t{1} << 30U;

using ElfFile = std::unique_ptr<Elf, decltype(&::elf_end)>;

/// libelf takes a null handle for a file with nothing in it.
template <typename Open>
ElfFile open_elf(Open open) {
    ::elf_version(EV_CURRENT);
    ElfFile elf(open(), &::elf_end);
    if (::gelf_getclass(elf.get()) != (sizeof(void*) == 8 ? ELFCLASS64 : ELFCLASS32)) {
        elf.reset();
    }
    return elf;
}

ElfFile elf_in(std::string_view bytes) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size goes with it.
    return open_elf([&] { return ::elf_memory(const_cast<char*>(bytes.data()), bytes.size()); });
}

std::string_view string_in(std::string_view table, std::uint64_t offset) {
    table.remove_prefix(std::min<std::uint64_t>(offset, table.size()));
    return table.substr(0, table.find('\0'));
}

std::string_view chunk_of(Elf* elf, std::uint64_t offset, std::uint64_t size) {
    const Elf_Data* const data =
        ::elf_getdata_rawchunk(elf, static_cast<std::int64_t>(offset), size, ELF_T_BYTE);
    return data == nullptr ? std::string_view()
                           : std::string_view(static_cast<const char*>(data->d_buf), data->d_size);
}

std::vector<GElf_Dyn> dynamic_entries(Elf* elf, const GElf_Phdr& segment) {
    Elf_Data* const data =
        ::elf_getdata_rawchunk(elf, static_cast<std::int64_t>(segment.p_offset),
                               std::min(segment.p_filesz, largest_dynamic_table), ELF_T_DYN);
    std::vector<GElf_Dyn> entries;
    for (GElf_Dyn row; ::gelf_getdyn(data, static_cast<int>(entries.size()), &row) != nullptr;) {
        entries.push_back(row);
    }
    return entries;
}

/// From the segments, as the loader reads them: a file need not have sections.
std::optional<LoaderRequests> requests_of(const ElfFile& elf) {
    std::vector<GElf_Phdr> segments;
    for (GElf_Phdr row;
         ::gelf_getphdr(elf.get(), static_cast<int>(segments.size()), &row) != nullptr;) {
        segments.push_back(row);
    }
    if (segments.empty()) {
        return std::nullopt;
    }
    const auto segment = [&](unsigned type) {
        const auto found = std::ranges::find(segments, type, &GElf_Phdr::p_type);
        return found == segments.end() ? GElf_Phdr{} : *found;
    };
    const std::vector<GElf_Dyn> entries = dynamic_entries(elf.get(), segment(PT_DYNAMIC));
    const auto value = [&](int tag) {
        const auto found = std::ranges::find(entries, tag, &GElf_Dyn::d_tag);
        return found == entries.end() ? 0 : found->d_un.d_val;
    };
    const GElf_Addr address = value(DT_STRTAB);
    const auto holder = std::ranges::find_if(segments, [&](const GElf_Phdr& row) {
        return row.p_type == PT_LOAD && address - row.p_vaddr < row.p_filesz;
    });
    const std::string_view strings =
        holder == segments.end()
            ? ""
            : chunk_of(elf.get(), address - holder->p_vaddr + holder->p_offset, value(DT_STRSZ));

    const GElf_Phdr loader = segment(PT_INTERP);
    LoaderRequests requests;
    requests.loader = string_in(chunk_of(elf.get(), loader.p_offset, loader.p_filesz), 0);
    for (const GElf_Dyn& entry : entries) {
        const std::uint64_t offset = entry.d_un.d_val;
        const std::string_view name = string_in(strings.substr(0, offset + PATH_MAX), offset);
        if (entry.d_tag == DT_NEEDED) {
            requests.needed.emplace_back(name);
        } else if (entry.d_tag == DT_RPATH) {
            requests.rpath = name;
        } else if (entry.d_tag == DT_RUNPATH) {
            requests.runpath = name;
        }
    }
    return requests;
}

GElf_Shdr header_of(Elf_Scn* section) {
    GElf_Shdr header{};
    ::gelf_getshdr(section, &header);
    return header;
}

/// Not libelf's data, which may be a copy that ends with the handle.
std::string_view content_of(std::string_view file, Elf_Scn* section) {
    const GElf_Shdr header = header_of(section);
    return file.substr(std::min<std::uint64_t>(header.sh_offset, file.size()), header.sh_size);
}

}  // namespace

bool is_elf_file(const std::string& path) { return read_start(path, SELFMAG) == ELFMAG; }

std::optional<LoaderRequests> read_loader_requests(const ReadAt& file) {
    std::string bytes;
    std::string piece(std::size_t{1} << 16U, '\0');
    std::size_t count = 0;
    do {
        count = file(piece.data(), piece.size(), bytes.size());
        bytes.append(piece, 0, count);
    } while (count == piece.size() && bytes.starts_with(ELFMAG) &&
             bytes.size() < largest_streamed_elf);
    return requests_of(elf_in(bytes));
}

std::optional<LoaderRequests> read_loader_requests(const std::string& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return requests_of(open_elf([&] { return ::elf_begin(file.get(), ELF_C_READ, nullptr); }));
}

std::vector<ElfSection> elf_sections(std::string_view file) {
    const ElfFile elf = elf_in(file);
    std::size_t index_of_names = 0;
    ::elf_getshdrstrndx(elf.get(), &index_of_names);
    const std::string_view names = content_of(file, ::elf_getscn(elf.get(), index_of_names));
    std::vector<ElfSection> sections;
    for (Elf_Scn* section = nullptr; (section = ::elf_nextscn(elf.get(), section)) != nullptr;) {
        sections.push_back(
            {string_in(names, header_of(section).sh_name), content_of(file, section)});
    }
    return sections;
}

std::vector<ElfSymbol> elf_symbols(std::string_view file, SymbolTable which) {
    using enum ElfSymbol::Binding;
    const ElfFile elf = elf_in(file);
    const unsigned type = which == SymbolTable::full ? SHT_SYMTAB : SHT_DYNSYM;
    Elf_Scn* table = ::elf_nextscn(elf.get(), nullptr);
    while (table != nullptr && header_of(table).sh_type != type) {
        table = ::elf_nextscn(elf.get(), table);
    }
    const std::string_view names =
        content_of(file, ::elf_getscn(elf.get(), header_of(table).sh_link));
    Elf_Data* const data = ::elf_getdata(table, nullptr);
    std::vector<ElfSymbol> symbols;
    GElf_Sym row;
    for (int index = 1; ::gelf_getsym(data, index, &row) != nullptr; ++index) {
        const unsigned binding = GELF_ST_BIND(row.st_info);
        symbols.push_back({.name = string_in(names, row.st_name),
                           .is_defined = row.st_shndx != SHN_UNDEF,
                           .binding = binding == STB_LOCAL    ? local
                                      : binding == STB_GLOBAL ? global
                                                              : other,
                           .is_file = GELF_ST_TYPE(row.st_info) == STT_FILE});
    }
    return symbols;
}

}  // namespace pyext::os
