#pragma once

#include <string>

#include "settings/settings.hpp"
#include "store/remote/format.hpp"

namespace pyext::store {

/// Raw Ed25519 keys, from the PEM files that `openssl genpkey` and `openssl pkey -pubout` write.
struct Keys {
    std::string secret{};
    Strings trusted{};

    /// Throws `ErrorKind::usage` if a file that `settings` name holds no such key.
    [[nodiscard]] static Keys read(const settings::Settings& settings);
};

/// Signs and checks entries. One who signs trusts that key too. Thread-safe.
class Signatures {
public:
    /// Opens libsodium if there is any key, and throws `ErrorKind::platform` if it cannot.
    explicit Signatures(Keys keys);

    /// Unsigned if there is no secret key.
    [[nodiscard]] SignedEntry sign(std::string body) const;
    /// Everything is, where no key is known.
    [[nodiscard]] bool is_trusted(const SignedEntry& entry) const;
    /// Empty if there is no secret key.
    [[nodiscard]] const std::string& signer() const { return signer_; }
    /// See `SharedStore::trust`.
    [[nodiscard]] std::string trust() const;

private:
    Keys keys_;
    std::string signer_;
    std::string signing_key_;  ///< The secret key in libsodium's form.
};

}  // namespace pyext::store
