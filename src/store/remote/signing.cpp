#include "store/remote/signing.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/sha256.hpp"
#include "os/shared_library.hpp"

namespace pyext::store {
namespace {

using namespace std::string_view_literals;

#define PYEXT_SODIUM(name) PYEXT_LIBRARY_FUNCTION(PYEXT_LIBSODIUM_SONAME, name)

constexpr std::size_t key_size = crypto_sign_SEEDBYTES;

void start_sodium() {
    if (PYEXT_SODIUM(sodium_init)() < 0) {
        throw Error(ErrorKind::platform, "libsodium could not start");
    }
}

const unsigned char* bytes_of(const std::string& text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* bytes_of(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

/// An Ed25519 key's DER encoding is a fixed start and the key (RFC 8410).
struct KeyForm {
    std::string_view setting;
    std::string_view label;
    std::string_view start;
    std::string_view how_to_make;
};
constexpr KeyForm secret_form = {
    "remote-cache-signing-key", "PRIVATE KEY",
    "\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"sv,
    "openssl genpkey -algorithm ed25519 -out signing.pem"};
constexpr KeyForm public_form = {"remote-cache-public-key", "PUBLIC KEY",
                                 "\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00"sv,
                                 "openssl pkey -in signing.pem -pubout -out public.pem"};

/// Empty unless `digits` is base64, with any white space.
std::string from_base64(const std::string& digits) {
    std::string bytes(digits.size(), '\0');
    std::size_t size = 0;
    const int status = PYEXT_SODIUM(sodium_base642bin)(bytes_of(bytes), bytes.size(), digits.data(),
                                                       digits.size(), " \t\r\n=", &size, nullptr,
                                                       sodium_base64_VARIANT_ORIGINAL_NO_PADDING);
    return bytes.substr(0, status == 0 ? size : 0);
}

Strings read_keys(const std::optional<std::string>& file, const KeyForm& form) {
    if (!file) {
        return {};
    }
    // It may be the key itself, put where its file's name belongs.
    if (text::contains(*file, "-----")) {
        throw Error(ErrorKind::usage, fmt::format("--{} takes a file, not a key", form.setting));
    }
    const Strings blocks =
        text::split(os::read_regular_file(*file), fmt::format("-----BEGIN {}-----", form.label));
    Strings keys;
    for (std::size_t index = 1; index < blocks.size(); ++index) {
        const std::string der = from_base64(blocks[index].substr(0, blocks[index].find("-----")));
        if (der.starts_with(form.start) && der.size() == form.start.size() + key_size) {
            keys.push_back(der.substr(form.start.size()));
        }
    }
    if (keys.empty() || keys.size() + 1 != blocks.size()) {
        throw Error(ErrorKind::usage,
                    fmt::format("--{} names {}, which is not a readable file with an Ed25519 {} in "
                                "PEM form",
                                form.setting, text::quoted(*file), text::lower(form.label)))
            .with_hint("make one with: " + std::string(form.how_to_make));
    }
    return keys;
}

}  // namespace

Keys Keys::read(const settings::Settings& settings) {
    const Strings secrets = read_keys(settings.remote_cache_signing_key, secret_form);
    return {secrets.empty() ? "" : secrets.front(),
            read_keys(settings.remote_cache_public_key, public_form)};
}

Signatures::Signatures(Keys keys) : keys_(std::move(keys)) {
    if (!keys_.secret.empty() || !keys_.trusted.empty()) {
        start_sodium();
    }
    if (!keys_.secret.empty()) {
        signer_.resize(crypto_sign_PUBLICKEYBYTES);
        signing_key_.resize(crypto_sign_SECRETKEYBYTES);
        PYEXT_SODIUM(crypto_sign_seed_keypair)(bytes_of(signer_), bytes_of(signing_key_),
                                               bytes_of(keys_.secret));
        std::erase(keys_.trusted, signer_);
        keys_.trusted.push_back(signer_);
    }
    std::ranges::sort(keys_.trusted);
}

SignedEntry Signatures::sign(std::string body) const {
    SignedEntry entry{.body = std::move(body), .signer = signer_};
    if (!signer_.empty()) {
        static auto* const sign_detached = PYEXT_SODIUM(crypto_sign_detached);
        const std::string message = entry.message();
        entry.signature.resize(crypto_sign_BYTES);
        sign_detached(bytes_of(entry.signature), nullptr, bytes_of(message), message.size(),
                      bytes_of(signing_key_));
    }
    return entry;
}

bool Signatures::is_trusted(const SignedEntry& entry) const {
    if (keys_.trusted.empty()) {
        return true;
    }
    static auto* const verify = PYEXT_SODIUM(crypto_sign_verify_detached);
    const std::string message = entry.message();
    return text::is_among(entry.signer, keys_.trusted) &&
           entry.signature.size() == crypto_sign_BYTES &&
           verify(bytes_of(entry.signature), bytes_of(message), message.size(),
                  bytes_of(entry.signer)) == 0;
}

std::string Signatures::trust() const {
    return keys_.trusted.empty() ? std::string(trusts_anyone)
                                 : sha256_hex(text::join(keys_.trusted, ""));
}

}  // namespace pyext::store
