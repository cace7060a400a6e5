// libelf for a module that cannot have it linked in. The shared library is opened at the first
// call, so most builds never load it, and a script's packages can load their own copy first.

#include <gelf.h>

#include "os/shared_library.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a definition.
#define FORWARD(Result, name, parameters, arguments)                           \
    Result name parameters {                                                   \
        static auto* const real = PYEXT_LIBRARY_FUNCTION("libelf.so.1", name); \
        return real arguments;                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
FORWARD(unsigned, elf_version, (unsigned version), (version))
FORWARD(Elf*, elf_begin, (int file, Elf_Cmd mode, Elf* archive), (file, mode, archive))
FORWARD(Elf*, elf_memory, (char* image, size_t size), (image, size))
FORWARD(int, elf_end, (Elf* elf), (elf))
FORWARD(Elf_Data*, elf_getdata, (Elf_Scn* section, Elf_Data* last), (section, last))
FORWARD(Elf_Data*, elf_getdata_rawchunk, (Elf* elf, int64_t at, size_t size, Elf_Type type), (elf, at, size, type))
FORWARD(Elf_Scn*, elf_getscn, (Elf* elf, size_t index), (elf, index))
FORWARD(int, elf_getshdrstrndx, (Elf* elf, size_t* index), (elf, index))
FORWARD(Elf_Scn*, elf_nextscn, (Elf* elf, Elf_Scn* last), (elf, last))
FORWARD(int, gelf_getclass, (Elf* elf), (elf))
FORWARD(GElf_Dyn*, gelf_getdyn, (Elf_Data* data, int index, GElf_Dyn* row), (data, index, row))
FORWARD(GElf_Phdr*, gelf_getphdr, (Elf* elf, int index, GElf_Phdr* row), (elf, index, row))
FORWARD(GElf_Shdr*, gelf_getshdr, (Elf_Scn* section, GElf_Shdr* row), (section, row))
FORWARD(GElf_Sym*, gelf_getsym, (Elf_Data* data, int index, GElf_Sym* row), (data, index, row))
// clang-format on
