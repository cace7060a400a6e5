#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "os/error.hpp"

namespace pyext::fuzz {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

inline void require(bool holds) {
    if (!holds) {
        std::abort();
    }
}

/// Whether `parse` gets through its input. An `Error` is a fair answer, and anything else a
/// finding.
template <typename Parse>
bool accepts(Parse parse) {
    try {
        parse();
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// A valid text has a normal form, which must be valid and be its own normal form.
template <typename Parsed>
void require_stable_text(std::string_view input) {
    if (accepts([&] { Parsed::parse(input); })) {
        const auto normal = Parsed::parse(input).str();
        require(Parsed::parse(normal).str() == normal);
    }
}

}  // namespace pyext::fuzz
