#include "archive/module_pieces.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include "exec/cache/entries.hpp"
#include "store/digest.hpp"
#include "store/encoding.hpp"

namespace pyext::archive {
namespace {

constexpr std::string_view module_piece_tag = "pyext deflated piece 1\n";
constexpr std::uint64_t smallest_kept_module = std::uint64_t{64} << 10U;
constexpr std::uint64_t largest_kept_module = std::uint64_t{128} << 20U;
/// libdeflate's lowest level that stays within 2% of zlib's default on machine code and DWARF.
constexpr int default_module_level = 4;

}  // namespace

ModulePieces::ModulePieces() {
    if (const auto cache = exec::Store::cache(exec::Options::from_settings())) {
        cache_ = cache->files();
    }
}

bool ModulePieces::covers(std::string_view name, std::uint64_t size) {
    return size >= smallest_kept_module && size <= largest_kept_module &&
           (name.ends_with(".so") || text::contains(name, ".so."));
}

std::string ModulePieces::deflate(std::string_view plain, int level, Ending ending) const {
    level = level == default_level ? default_module_level : level;
    if (!cache_) {
        return deflate_piece(plain, level, ending);
    }
    const std::string key = fmt::format("{} {} {} {}", exec::digest_of(plain), level,
                                        ending == Ending::final, LIBDEFLATE_VERSION_STRING);
    const std::string file = cache_->path_of("pieces", exec::digest_of(key));
    const std::string bytes = exec::StoreFiles::read(file);
    exec::Decoder decoder(module_piece_tag, bytes);
    const bool is_for_this = decoder.text() == key;
    if (std::string kept = decoder.text(); is_for_this && decoder.is_sound()) {
        exec::StoreFiles::touch(file);
        return kept;
    }
    std::string stream = deflate_piece(plain, level, ending);
    exec::Encoder encoder(module_piece_tag);
    encoder.text(key);
    encoder.text(stream);
    cache_->write(file, std::move(encoder).seal());
    return stream;
}

}  // namespace pyext::archive
