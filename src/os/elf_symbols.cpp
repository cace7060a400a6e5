#include "os/elf_symbols.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>

#include <memory>

#include "os/descriptor.hpp"
#include "os/elf_sections.hpp"
#include "os/files.hpp"

namespace pyext::os {
namespace {

/// The file is mapped, since the table is a tiny part of a module.
Strings dynamic_symbols(const std::string& path, bool (*is_wanted)(const ElfSymbol&)) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    const std::size_t size = file.get() < 0 ? 0 : status(file).size;
    void* const start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file.get(), 0);
    if (start == MAP_FAILED) {
        return {};
    }
    const auto unmap = [size](void* mapped) { ::munmap(mapped, size); };
    const std::unique_ptr<void, decltype(unmap)> mapping(start, unmap);
    Strings names;
    for (const ElfSymbol& symbol :
         elf_symbols({static_cast<const char*>(start), size}, SymbolTable::dynamic)) {
        if (is_wanted(symbol)) {
            names.emplace_back(symbol.name);
        }
    }
    return names;
}

}  // namespace

Strings undefined_symbols(const std::string& file) {
    return dynamic_symbols(file, [](const ElfSymbol& symbol) {
        return !symbol.is_defined && symbol.binding == ElfSymbol::Binding::global;
    });
}

Strings defined_symbols(const std::string& file) {
    return dynamic_symbols(file, [](const ElfSymbol& symbol) {
        return symbol.is_defined && symbol.binding != ElfSymbol::Binding::local;
    });
}

bool is_defined_in_process(const std::string& symbol) {
    return ::dlsym(RTLD_DEFAULT, symbol.c_str()) != nullptr;
}

}  // namespace pyext::os
