#include "os/elf.hpp"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "os/descriptor.hpp"

namespace pyext::os {
namespace {

constexpr std::size_t most_table_rows = 4096;
constexpr std::size_t longest_elf_string = 4096;

/// Up to `count` records; fewer if the file ends first.
template <typename Record>
std::vector<Record> read_records(const ReadAt& file, std::size_t offset, std::size_t count) {
    std::vector<Record> records(std::min(count, most_table_rows));
    records.resize(file(records.data(), records.size() * sizeof(Record), offset) / sizeof(Record));
    return records;
}

std::string read_elf_string(const ReadAt& file, std::size_t offset) {
    const auto bytes = read_records<char>(file, offset, longest_elf_string);
    return {bytes.begin(), std::ranges::find(bytes, '\0')};
}

std::size_t file_offset(const std::vector<ElfW(Phdr)>& segments, ElfW(Addr) address) {
    const auto segment = std::ranges::find_if(segments, [&](const auto& row) {
        return row.p_type == PT_LOAD && address >= row.p_vaddr &&
               address - row.p_vaddr < row.p_filesz;
    });
    return segment == segments.end() ? 0 : address - segment->p_vaddr + segment->p_offset;
}

}  // namespace

std::optional<LoaderRequests> read_loader_requests(const ReadAt& file) {
    const auto headers = read_records<ElfW(Ehdr)>(file, 0, 1);
    if (headers.empty() || std::memcmp(headers[0].e_ident, ELFMAG, SELFMAG) != 0 ||
        headers[0].e_phentsize != sizeof(ElfW(Phdr))) {
        return std::nullopt;
    }
    const auto segments = read_records<ElfW(Phdr)>(file, headers[0].e_phoff, headers[0].e_phnum);
    LoaderRequests requests;
    std::vector<ElfW(Dyn)> entries;
    for (const auto& segment : segments) {
        if (segment.p_type == PT_INTERP) {
            requests.loader = read_elf_string(file, segment.p_offset);
        } else if (segment.p_type == PT_DYNAMIC) {
            entries = read_records<ElfW(Dyn)>(file, segment.p_offset,
                                              segment.p_filesz / sizeof(ElfW(Dyn)));
        }
    }
    const auto table = std::ranges::find(entries, DT_STRTAB, &ElfW(Dyn)::d_tag);
    if (table == entries.end()) {
        return requests;
    }
    const std::size_t strings = file_offset(segments, table->d_un.d_ptr);
    for (const auto& entry : entries) {
        if (entry.d_tag == DT_NEEDED) {
            requests.needed.push_back(read_elf_string(file, strings + entry.d_un.d_val));
        } else if (entry.d_tag == DT_RPATH) {
            requests.rpath = read_elf_string(file, strings + entry.d_un.d_val);
        } else if (entry.d_tag == DT_RUNPATH) {
            requests.runpath = read_elf_string(file, strings + entry.d_un.d_val);
        }
    }
    return requests;
}

std::optional<LoaderRequests> read_loader_requests(const std::string& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return read_loader_requests([&](void* buffer, std::size_t size, std::size_t offset) {
        const ssize_t count = ::pread(file.get(), buffer, size, static_cast<off_t>(offset));
        return static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    });
}

}  // namespace pyext::os
