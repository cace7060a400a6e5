#include "archive/module_pieces.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include "store/digest.hpp"
#include "store/encoding.hpp"

namespace pyext::archive {
namespace {

constexpr std::string_view module_piece_tag = "pyext deflated piece 1\n";
constexpr std::uint64_t smallest_kept_module = std::uint64_t{64} << 10U;
constexpr std::uint64_t largest_kept_module = std::uint64_t{128} << 20U;

}  // namespace

bool is_module_worth_keeping(std::string_view name, std::uint64_t size) {
    return size >= smallest_kept_module && size <= largest_kept_module &&
           (name.ends_with(".so") || text::contains(name, ".so."));
}

std::string deflate_module_piece(std::string_view plain, int level, Ending ending,
                                 store::Store* cache) {
    if (cache == nullptr) {
        return deflate_piece(plain, level, ending);
    }
    const std::string key = fmt::format("{} {} {} {}", store::digest_of(plain), level,
                                        ending == Ending::final, LIBDEFLATE_VERSION_STRING);
    const std::string name = store::digest_of(key);
    const std::string bytes = cache->get(store::RecordKind::piece, name);
    store::Decoder decoder(module_piece_tag, bytes);
    const bool is_for_this = decoder.text() == key;
    if (std::string kept = decoder.text(); is_for_this && decoder.is_sound()) {
        cache->mark_used(store::RecordKind::piece, name);
        return kept;
    }
    std::string stream = deflate_piece(plain, level, ending);
    store::Encoder encoder(module_piece_tag);
    encoder.text(key);
    encoder.text(stream);
    cache->put(store::RecordKind::piece, name, std::move(encoder).seal());
    return stream;
}

}  // namespace pyext::archive
