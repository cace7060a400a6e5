#include "store/digest.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <memory>

namespace pyext::store {
namespace {

constexpr std::size_t digest_block_size = std::size_t{96} << 10U;

std::string spell(XXH128_hash_t hash) {
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string digest_of(std::string_view bytes) {
    return spell(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string digest_of_fields(const Strings& fields) {
    std::string joined;
    for (const std::string& field : fields) {
        joined.append(std::to_string(field.size())).append(":").append(field);
    }
    return digest_of(joined);
}

std::string digest_of_file(const os::Descriptor& file, const os::Descriptor* copy) {
    XXH3_state_t state{};
    XXH3_128bits_reset(&state);
    const auto block = std::make_unique_for_overwrite<char[]>(digest_block_size);
    while (const std::size_t count = file.read_some({block.get(), digest_block_size})) {
        XXH3_128bits_update(&state, block.get(), count);
        if (copy != nullptr) {
            copy->write_all({block.get(), count});
        }
    }
    return spell(XXH3_128bits_digest(&state));
}

bool is_digest(std::string_view text) {
    return text.size() == digest_length &&
           text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace pyext::store
