#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "os/descriptor.hpp"
#include "os/text.hpp"

/// A digest is XXH3's 128 bits in hexadecimal. It tells accidents apart, not attacks: whoever can
/// write to a cache can put anything there anyway.
namespace pyext::store {

inline constexpr std::size_t digest_length = 32;

[[nodiscard]] std::string digest_of(std::string_view bytes);
/// Each field is delimited, so two never hash like their concatenation.
[[nodiscard]] std::string digest_of_fields(const Strings& fields);
/// Reads `file` to its end, and writes what it reads to `copy` if there is one.
[[nodiscard]] std::string digest_of_file(const os::Descriptor& file,
                                         const os::Descriptor* copy = nullptr);

[[nodiscard]] bool is_digest(std::string_view text);

}  // namespace pyext::store
