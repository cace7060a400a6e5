#pragma once

#include <cstdint>

#include "os/error.hpp"

namespace pyext::project {

/// The mistakes for which setuptools passes on the exception of a library that it parses with.
/// The classes are in python/errors.cpp.
enum class ConfigFault : std::uint8_t {
    encoding,
    toml_syntax,
    ini_syntax,
    missing_section_header,
    duplicate_section,
    duplicate_option,
    reference_syntax,
    missing_reference,
    reference_depth,
    version,
    specifier,
    requirement,
    not_implemented,
};

/// `at` and `with_hint` give a plain `Error`, so apply them first.
class ConfigError : public Error {
public:
    ConfigError(ConfigFault fault, const Error& error) : Error(error), fault_(fault) {}

    [[nodiscard]] ConfigFault fault() const { return fault_; }

private:
    ConfigFault fault_;
};

}  // namespace pyext::project
