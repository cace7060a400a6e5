// The low-level calls link statically as a few kilobytes and need no start-up. The EVP interface
// would bring in all of libcrypto, and a shared copy could displace the one that `ssl` needs.
#define OPENSSL_SUPPRESS_DEPRECATED
#include "os/sha256.hpp"

#include <fcntl.h>
#include <openssl/sha.h>

#include "os/descriptor.hpp"
#include "os/shared_library.hpp"

namespace pyext::os {
namespace {

struct Sha256Calls {
    decltype(SHA256_Init)* start = PYEXT_LIBRARY_FUNCTION(PYEXT_LIBCRYPTO_SONAME, SHA256_Init);
    decltype(SHA256_Update)* update = PYEXT_LIBRARY_FUNCTION(PYEXT_LIBCRYPTO_SONAME, SHA256_Update);
    decltype(SHA256_Final)* finish = PYEXT_LIBRARY_FUNCTION(PYEXT_LIBCRYPTO_SONAME, SHA256_Final);
};

const Sha256Calls& sha256_calls() {
    static const Sha256Calls calls;
    return calls;
}

}  // namespace

Sha256::Sha256() : state_(std::make_unique<SHA256_CTX>()) { sha256_calls().start(state_.get()); }
Sha256::Sha256(Sha256&&) noexcept = default;
Sha256& Sha256::operator=(Sha256&&) noexcept = default;
Sha256::~Sha256() = default;

void Sha256::update(std::string_view bytes) {
    sha256_calls().update(state_.get(), bytes.data(), bytes.size());
}

Digest Sha256::finish() {
    Digest digest{};
    sha256_calls().finish(digest.data(), state_.get());
    return digest;
}

Digest sha256(std::string_view bytes) {
    Sha256 hash;
    hash.update(bytes);
    return hash.finish();
}

Digest sha256_of_file(const std::string& path) {
    const Descriptor file = Descriptor::open(path, O_RDONLY);
    Sha256 hash;
    std::array<char, std::size_t{1} << 16U> buffer;
    while (const std::size_t count = file.read_some(buffer)) {
        hash.update({buffer.data(), count});
    }
    return hash.finish();
}

std::string to_hex(std::span<const std::uint8_t> bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex;
    for (const std::uint8_t byte : bytes) {
        hex += digits[byte >> 4U];
        hex += digits[byte & 0xfU];
    }
    return hex;
}

std::string to_base64url(const Digest& digest) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    std::string encoded;
    unsigned pending = 0;
    unsigned bits = 0;
    for (const std::uint8_t byte : digest) {
        pending = (pending << 8U) | byte;
        for (bits += 8; bits >= 6; bits -= 6) {
            encoded += digits[(pending >> (bits - 6)) & 63U];
        }
    }
    return encoded + digits[(pending << (6 - bits)) & 63U];
}

}  // namespace pyext::os
