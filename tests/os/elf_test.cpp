#include "os/elf.hpp"

#include <gmock/gmock.h>

#include "os/elf_sections.hpp"
#include "os/elf_symbols.hpp"
#include "support/scratch.hpp"

namespace pyext::os {
namespace {

using ::testing::Contains;
using ::testing::Field;

ReadAt reader_of(std::string_view bytes) {
    return [bytes](void* buffer, std::size_t size, std::size_t offset) {
        return bytes.copy(static_cast<char*>(buffer), size, std::min(offset, bytes.size()));
    };
}

TEST(Elf, ReadsAnExecutableAndRefusesAScript) {
    const testing::Scratch scratch;
    scratch.write("script", "#!/bin/sh\n" + std::string(200, '#'));
    const LoaderRequests requests = read_loader_requests("/bin/sh").value();
    EXPECT_THAT(requests.needed, Contains("libc.so.6"));
    EXPECT_TRUE(is_file(requests.loader));
    EXPECT_EQ(read_loader_requests(reader_of(read_file("/bin/sh"))).value().needed,
              requests.needed);
    for (const char* const other : {"script", "absent", "."}) {
        EXPECT_FALSE(read_loader_requests(other));
        EXPECT_TRUE(undefined_symbols(other).empty());
    }
}

TEST(Elf, ListsSectionsAndSymbols) {
    EXPECT_THAT(elf_sections(read_file("/bin/sh")), Contains(Field(&ElfSection::name, ".text")));
    EXPECT_THAT(undefined_symbols("/bin/sh"), Contains("execve"));
}

TEST(Elf, SurvivesDamage) {
    const std::string whole = read_file("/bin/true");
    const auto read = [](const std::string& bytes) {
        static_cast<void>(read_loader_requests(reader_of(bytes)));
        static_cast<void>(elf_sections(bytes));
        static_cast<void>(elf_symbols(bytes, SymbolTable::dynamic));
    };
    // The headers are at both ends.
    for (std::size_t at = 0; at < 2048; ++at) {
        read(whole.substr(0, at));
        std::string damaged = whole;
        damaged[at] = '\xff';
        read(damaged);
        damaged = whole;
        damaged[whole.size() - 1 - at] = '\xff';
        read(damaged);
    }
}

}  // namespace
}  // namespace pyext::os
