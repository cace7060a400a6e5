#include "os/elf_symbols.hpp"

#include <dlfcn.h>

#include "os/elf_sections.hpp"
#include "os/files.hpp"

namespace pyext::os {

Strings undefined_symbols(const std::string& file) {
    const std::string bytes = read_regular_file(file);
    Strings names;
    for (const ElfSymbol& symbol : elf_symbols(bytes, SymbolTable::dynamic)) {
        if (!symbol.is_defined && symbol.binding == ElfSymbol::Binding::global) {
            names.emplace_back(symbol.name);
        }
    }
    return names;
}

bool is_defined_in_process(const std::string& symbol) {
    return ::dlsym(RTLD_DEFAULT, symbol.c_str()) != nullptr;
}

}  // namespace pyext::os
