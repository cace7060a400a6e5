#include "store/remote/signing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/sha256.hpp"
#include "os/shared_library.hpp"

namespace pyext::store {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t key_size = 32;
constexpr std::size_t signature_size = 64;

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

/// Skips padding and white space.
std::string from_base64(std::string_view text) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string bytes;
    unsigned bits = 0;
    unsigned count = 0;
    for (const char digit : text) {
        if (const std::size_t value = digits.find(digit); value != std::string_view::npos) {
            bits = (bits << 6U) | static_cast<unsigned>(value);
            count += 6;
        }
        if (count >= 8) {
            count -= 8;
            bytes += static_cast<char>(bits >> count);
        }
    }
    return bytes;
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
        const std::string der = from_base64(text::partition(blocks[index], "-----").before);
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

os::SharedLibrary open_libcrypto() try {
    return os::SharedLibrary("libcrypto.so.3");
} catch (const Error&) {
    return os::SharedLibrary("libcrypto.so.1.1");
}

}  // namespace

/// These calls are the same in OpenSSL 1.1.1 and 3, and all their types are opaque.
class Signatures::Libcrypto {
public:
    [[nodiscard]] std::string public_key(const std::string& secret) const {
        const Owned key(secret_key_(ed25519, nullptr, secret.data(), secret.size()), free_key_);
        std::string bytes(key_size, '\0');
        std::size_t size = bytes.size();
        if (!key || get_public_key_(key.get(), bytes.data(), &size) != 1) {
            throw Error(ErrorKind::platform, "this system's libcrypto has no Ed25519");
        }
        return bytes;
    }

    [[nodiscard]] std::string sign(const std::string& secret, const std::string& message) const {
        const Owned key(secret_key_(ed25519, nullptr, secret.data(), secret.size()), free_key_);
        const Owned context(new_context_(), free_context_);
        std::string signature(signature_size, '\0');
        std::size_t size = signature.size();
        const bool is_signed =
            key && context &&
            start_signing_(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
            sign_(context.get(), signature.data(), &size, message.data(), message.size()) == 1;
        return is_signed ? signature : std::string();
    }

    [[nodiscard]] bool verify(const SignedEntry& entry) const {
        const Owned key(public_key_(ed25519, nullptr, entry.signer.data(), entry.signer.size()),
                        free_key_);
        const Owned context(new_context_(), free_context_);
        const std::string message = entry.message();
        return key && context &&
               start_verifying_(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
               verify_(context.get(), entry.signature.data(), entry.signature.size(),
                       message.data(), message.size()) == 1;
    }

private:
    static constexpr int ed25519 = 1087;
    using Free = void(void*);
    using Owned = std::unique_ptr<void, Free*>;
    using MakeKey = void*(int, void*, const void*, std::size_t);
    using GetKey = int(const void*, void*, std::size_t*);
    using MakeContext = void*();
    using Start = int(void*, void**, const void*, void*, void*);
    using Sign = int(void*, void*, std::size_t*, const void*, std::size_t);
    using Verify = int(void*, const void*, std::size_t, const void*, std::size_t);

    os::SharedLibrary library_ = open_libcrypto();
    MakeKey* secret_key_ = library_.function<MakeKey>("EVP_PKEY_new_raw_private_key");
    MakeKey* public_key_ = library_.function<MakeKey>("EVP_PKEY_new_raw_public_key");
    GetKey* get_public_key_ = library_.function<GetKey>("EVP_PKEY_get_raw_public_key");
    Free* free_key_ = library_.function<Free>("EVP_PKEY_free");
    MakeContext* new_context_ = library_.function<MakeContext>("EVP_MD_CTX_new");
    Free* free_context_ = library_.function<Free>("EVP_MD_CTX_free");
    Start* start_signing_ = library_.function<Start>("EVP_DigestSignInit");
    Start* start_verifying_ = library_.function<Start>("EVP_DigestVerifyInit");
    Sign* sign_ = library_.function<Sign>("EVP_DigestSign");
    Verify* verify_ = library_.function<Verify>("EVP_DigestVerify");
};

Keys Keys::read(const settings::Settings& settings) {
    const Strings secrets = read_keys(settings.remote_cache_signing_key, secret_form);
    return {secrets.empty() ? "" : secrets.front(),
            read_keys(settings.remote_cache_public_key, public_form)};
}

Signatures::Signatures(Keys keys) : keys_(std::move(keys)) {
    if (!keys_.secret.empty() || !keys_.trusted.empty()) {
        libcrypto_ = std::make_shared<const Libcrypto>();
    }
    if (!keys_.secret.empty()) {
        signer_ = libcrypto_->public_key(keys_.secret);
        std::erase(keys_.trusted, signer_);
        keys_.trusted.push_back(signer_);
    }
    std::ranges::sort(keys_.trusted);
}

SignedEntry Signatures::sign(std::string body) const {
    SignedEntry entry{.body = std::move(body), .signer = signer_};
    if (!signer_.empty()) {
        entry.signature = libcrypto_->sign(keys_.secret, entry.message());
    }
    return entry;
}

bool Signatures::is_trusted(const SignedEntry& entry) const {
    return keys_.trusted.empty() ||
           (text::is_among(entry.signer, keys_.trusted) && libcrypto_->verify(entry));
}

std::string Signatures::trust() const {
    return keys_.trusted.empty() ? std::string(trusts_anyone)
                                 : sha256_hex(text::join(keys_.trusted, ""));
}

}  // namespace pyext::store
