#include "os/file_search.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "os/descriptor.hpp"

namespace pyext::os {

bool file_mentions(const std::string& path, const Strings& pieces) {
    constexpr std::size_t block_size = std::size_t{96} << 10U;
    std::size_t overlap = 0;
    for (const std::string& piece : pieces) {
        overlap = std::max(overlap, piece.size());
    }
    const Descriptor file = Descriptor::open(path, O_RDONLY);
    const auto window = std::make_unique_for_overwrite<char[]>(overlap + block_size);
    std::size_t kept = 0;
    while (const std::size_t count = file.read_some({window.get() + kept, block_size})) {
        const std::size_t size = kept + count;
        for (const std::string& piece : pieces) {
            if (::memmem(window.get(), size, piece.data(), piece.size()) != nullptr) {
                return true;
            }
        }
        kept = std::min(size, overlap);
        std::memmove(window.get(), window.get() + size - kept, kept);
    }
    return false;
}

std::set<std::string> mentioned_in_file(const std::string& path, const Strings& pieces) {
    std::set<std::string> found;
    // Few files mention any, which takes one reading to tell.
    if (!pieces.empty() && file_mentions(path, pieces)) {
        std::ranges::copy_if(
            pieces, std::inserter(found, found.end()),
            [&](const std::string& piece) { return file_mentions(path, {piece}); });
    }
    return found;
}

}  // namespace pyext::os
