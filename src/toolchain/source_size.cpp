#include "toolchain/source_size.hpp"

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::toolchain {
namespace {

constexpr std::uint64_t longest_stub = 8192;

std::uint64_t size_of_included_sources(const std::string& stub) {
    std::uint64_t size = 0;
    for (const std::string& line : text::splitlines(os::read_file(stub))) {
        const text::Partition directive = text::partition(line, "\"");
        const std::string_view name = text::partition(directive.after, "\"").before;
        if (text::strip(directive.before, "# \t") == "include" &&
            text::is_among(path::extension(name), {".c", ".cc", ".cpp", ".cxx"})) {
            size += os::status(path::join(path::dirname(stub), name)).size;
        }
    }
    return size;
}

}  // namespace

std::uint64_t source_size(const std::string& source) {
    const os::FileStatus status = os::status(source);
    if (status.type != os::FileType::regular || status.size > longest_stub) {
        return status.size;
    }
    try {
        return status.size + size_of_included_sources(source);
    } catch (const Error&) {
        return status.size;  // The compiler will say why it cannot be read.
    }
}

}  // namespace pyext::toolchain
