#include "store/remote/format.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <memory>
#include <new>

#include "os/sha256.hpp"
#include "store/digest.hpp"

namespace pyext::store {
namespace {

constexpr std::string_view body_tag = "pyext shared entry 1\n";
constexpr std::string_view manifest_tag = "pyext manifest 1\n";
constexpr std::size_t sha256_length = 64;
constexpr std::size_t most_shared_variants = 12;
/// Every reader downloads all variants, so older ones give way.
constexpr std::size_t comfortable_index = std::size_t{1} << 20U;
constexpr std::size_t most_outputs = 256;
constexpr std::size_t most_manifest_items = 100'000;
/// Deflate cannot do better.
constexpr std::uint64_t best_ratio = 1032;

bool is_sha256(std::string_view text) {
    return text.size() == sha256_length &&
           text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void write_packed(Encoder& encoder, const Packed& packed) {
    encoder.number(packed.size);
    encoder.text(packed.bytes);
    encoder.text(packed.object);
}

Packed read_packed(Decoder& decoder) { return {decoder.number(), decoder.text(), decoder.text()}; }

}  // namespace

Strings SharedEntry::objects() const {
    Strings names;
    for (const Packed& output : outputs) {
        if (!output.object.empty()) {
            names.push_back(output.object);
        }
    }
    return names;
}

std::string sha256_hex(std::string_view bytes) { return os::to_hex(os::sha256(bytes)); }

std::string index_name(const std::string& key) {
    return sha256_hex("index of " + std::string(object_tag) + key);
}

Packed pack(std::string_view plain) {
    // The quickest level: an upload takes its time from the compiles beside it.
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!deflater) {
        throw std::bad_alloc();
    }
    std::string bytes(libdeflate_deflate_compress_bound(deflater.get(), plain.size()), '\0');
    bytes.resize(libdeflate_deflate_compress(deflater.get(), plain.data(), plain.size(),
                                             bytes.data(), bytes.size()));
    return {.size = plain.size(), .bytes = std::move(bytes)};
}

std::optional<std::string> unpack(const Packed& packed, std::size_t largest) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
        inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater || packed.size > largest || packed.size > packed.bytes.size() * best_ratio) {
        return std::nullopt;
    }
    std::string plain(packed.size, '\0');
    const auto outcome =
        libdeflate_deflate_decompress(inflater.get(), packed.bytes.data(), packed.bytes.size(),
                                      plain.data(), plain.size(), nullptr);
    return outcome == LIBDEFLATE_SUCCESS ? std::optional(std::move(plain)) : std::nullopt;
}

std::string SignedEntry::message() const { return std::string(body_tag) + sha256_hex(body); }

std::string encode_body(const std::string& key, const SharedEntry& entry) {
    Encoder encoder(body_tag);
    encoder.text(key);
    encoder.text(entry.name);
    write_packed(encoder, entry.record);
    encoder.number(entry.outputs.size());
    for (const Packed& output : entry.outputs) {
        write_packed(encoder, output);
    }
    return std::move(encoder).seal();
}

std::optional<SharedEntry> decode_body(const std::string& key, std::string_view body) {
    Decoder decoder(body_tag, body);
    const bool is_for_key = decoder.text() == key;
    SharedEntry entry{.name = decoder.text(), .record = read_packed(decoder)};
    for (std::uint64_t left = decoder.number_up_to(most_outputs); left > 0; --left) {
        entry.outputs.push_back(read_packed(decoder));
    }
    // An object's name becomes part of a path or a URL.
    const bool is_sound =
        is_for_key && decoder.is_sound() && std::ranges::all_of(entry.objects(), is_sha256);
    return is_sound ? std::optional(std::move(entry)) : std::nullopt;
}

std::string encode_index(const std::vector<SignedEntry>& variants) {
    std::size_t count = 0;
    for (std::size_t size = 0; count < std::min(variants.size(), most_shared_variants); ++count) {
        size += variants[count].body.size();
        if (count != 0 && size > comfortable_index) {
            break;
        }
    }
    Encoder encoder(object_tag);
    encoder.number(count);
    for (std::size_t index = 0; index < count; ++index) {
        encoder.text(variants[index].body);
        encoder.text(variants[index].signer);
        encoder.text(variants[index].signature);
    }
    const std::string sealed = std::move(encoder).seal();
    return sealed + sha256_hex(sealed);
}

std::optional<std::vector<SignedEntry>> decode_index(std::string_view object) {
    const std::string_view sealed = object.substr(0, object.size() - sha256_length);
    if (object.size() < sha256_length || !object.ends_with(sha256_hex(sealed))) {
        return std::nullopt;
    }
    Decoder decoder(object_tag, sealed);
    std::vector<SignedEntry> variants;
    for (std::uint64_t left = decoder.number_up_to(most_shared_variants); left > 0; --left) {
        variants.push_back({decoder.text(), decoder.text(), decoder.text()});
    }
    return decoder.is_sound() ? std::optional(std::move(variants)) : std::nullopt;
}

std::string encode_manifest(const Manifest& manifest) {
    Encoder encoder(manifest_tag);
    encoder.number(manifest.items.size());
    for (const auto& [key, objects] : manifest.items) {
        encoder.text(key);
        encoder.texts(objects);
    }
    encoder.text(manifest.notes);
    return std::move(encoder).seal();
}

std::optional<Manifest> decode_manifest(std::string_view bytes) {
    Decoder decoder(manifest_tag, bytes);
    Manifest manifest;
    for (std::uint64_t left = decoder.number_up_to(most_manifest_items); left > 0; --left) {
        Manifest::Item item{.key = decoder.text()};
        for (std::uint64_t count = decoder.number_up_to(most_outputs); count > 0; --count) {
            if (!is_sha256(item.objects.emplace_back(decoder.text()))) {
                return std::nullopt;
            }
        }
        if (!is_digest(item.key)) {
            return std::nullopt;
        }
        manifest.items.push_back(std::move(item));
    }
    manifest.notes = decoder.text();
    return decoder.is_sound() ? std::optional(std::move(manifest)) : std::nullopt;
}

}  // namespace pyext::store
