#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/encoding.hpp"
#include "store/shared_store.hpp"

/// What is on a server. Every object has a SHA-256 as its name, and starts with `object_tag`. An
/// *index* is named after a key and holds its variants; an output is named after its own bytes.
/// The readers here are safe on any bytes.
namespace pyext::store {

/// The version is in the names too, so that formats never meet.
inline constexpr std::string_view object_tag = "pyext shared 1\n";

inline constexpr std::size_t largest_index = std::size_t{8} << 20U;
inline constexpr std::size_t largest_record = std::size_t{16} << 20U;
inline constexpr std::size_t largest_output = std::size_t{512} << 20U;

[[nodiscard]] std::string sha256_hex(std::string_view bytes);
[[nodiscard]] std::string index_name(const std::string& key);

[[nodiscard]] Packed pack(std::string_view plain);
/// Nothing unless it gives exactly the size that it claims, and that is at most `largest`.
[[nodiscard]] std::optional<std::string> unpack(const Packed& packed, std::size_t largest);

/// A variant in an index. Each has its own signature, since writers keep each other's.
struct SignedEntry {
    std::string body{};
    std::string signer{};  ///< An Ed25519 public key, or empty.
    std::string signature{};

    /// What the signature is of.
    [[nodiscard]] std::string message() const;
};

/// The key is part of it, so that a signed entry cannot be served for another.
[[nodiscard]] std::string encode_body(const std::string& key, const SharedEntry& entry);
[[nodiscard]] std::optional<SharedEntry> decode_body(const std::string& key, std::string_view body);

/// Drops variants from the end, where there are too many or they are too large.
[[nodiscard]] std::string encode_index(const std::vector<SignedEntry>& variants);
[[nodiscard]] std::optional<std::vector<SignedEntry>> decode_index(std::string_view object);

/// What a build has used, so that the next can ask for all of it at once.
struct Manifest {
    struct Item {
        std::string key{};
        Strings objects{};
    };
    std::vector<Item> items{};
    std::string notes{};  ///< For the layer above.
};
[[nodiscard]] std::string encode_manifest(const Manifest& manifest);
[[nodiscard]] std::optional<Manifest> decode_manifest(std::string_view bytes);

}  // namespace pyext::store
