#include "toolchain/makefile.hpp"

#include <cstddef>
#include <cstdint>

#include "os/error.hpp"

// Setup files go through every parser of the toolchain: make's variables, then quoted words.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text(data, data + size);
    try {
        pyext::toolchain::setup_file_modules(pyext::text::splitlines(text),
                                             [](const std::string&) { return std::nullopt; });
    } catch (const pyext::Error&) {
        return 0;
    }
    return 0;
}
