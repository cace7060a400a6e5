#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct SHA256state_st;

namespace pyext::os {

using Digest = std::array<std::uint8_t, 32>;

class Sha256 {
public:
    Sha256();
    Sha256(const Sha256&) = delete;
    Sha256& operator=(const Sha256&) = delete;
    Sha256(Sha256&&) noexcept;
    Sha256& operator=(Sha256&&) noexcept;
    ~Sha256();

    void update(std::string_view bytes);
    [[nodiscard]] Digest finish();

private:
    std::unique_ptr<SHA256state_st> state_;
};

[[nodiscard]] Digest sha256(std::string_view bytes);
[[nodiscard]] Digest sha256_of_file(const std::string& path);
[[nodiscard]] std::string to_hex(std::span<const std::uint8_t> bytes);
/// Without padding.
[[nodiscard]] std::string to_base64url(const Digest& digest);

}  // namespace pyext::os
