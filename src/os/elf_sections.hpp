#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pyext::os {

struct ElfSection {
    std::string_view name;
    std::string_view content;
};

struct ElfSymbol {
    enum class Binding : std::uint8_t { local, global, other };

    std::string_view name;
    bool is_defined = false;
    Binding binding = Binding::other;
    bool is_file = false;  ///< It stands before the local symbols of one source.
};

enum class SymbolTable : std::uint8_t { full, dynamic };

/// The results point into `file`, and are empty unless that is an ELF file of this machine's word
/// size.
[[nodiscard]] std::vector<ElfSection> elf_sections(std::string_view file);
/// Local ones come first.
[[nodiscard]] std::vector<ElfSymbol> elf_symbols(std::string_view file, SymbolTable which);

}  // namespace pyext::os
