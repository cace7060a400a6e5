#include "toolchain/source_size.hpp"

#include <map>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::toolchain {
namespace {

constexpr std::uint64_t longest_stub = 32768;

std::uint64_t size_of_included_sources(const std::string& stub) {
    std::map<std::string, std::uint64_t> inclusions;
    for (const std::string& line : text::splitlines(os::read_file(stub))) {
        const text::Partition directive = text::partition(line, "\"");
        if (text::strip(directive.before, "# \t") == "include") {
            ++inclusions[std::string(text::partition(directive.after, "\"").before)];
        }
    }
    std::uint64_t size = 0;
    for (const auto& [name, count] : inclusions) {
        if (count > 1 || text::is_among(path::extension(name), {".c", ".cc", ".cpp", ".cxx"})) {
            size += count * os::status(path::join(path::dirname(stub), name)).size;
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
