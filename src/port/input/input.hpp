#pragma once

#include <cstdint>

#include "interpreters/target.hpp"
#include "port/input/list_text.hpp"

namespace pyext::port {

/// One package that the input names.
struct Listed {
    enum class Kind : std::uint8_t {
        pin,
        range,
        source,  ///< A folder, an archive or a repository, which has no other releases.
    };

    Kind kind = Kind::pin;
    std::string name{};      ///< Canonical; empty for a source that must be built to tell.
    std::string extras{};    ///< With their brackets.
    std::string versions{};  ///< A pin's version, or a range's specifier.
    sources::Target target{};
};

struct Input {
    /// Also sets the variables that stand for the file's index options. Throws `ErrorKind::usage`.
    Input(const std::string& given, const interpreters::TargetPython& python,
          const settings::Settings& settings);

    std::string file;
    bool is_lock = false;
    ListText text;
    std::vector<Listed> packages;
    std::vector<Listed> constraints;

    [[nodiscard]] bool has_hashes() const;
    /// Null if it is not there.
    [[nodiscard]] const Listed* constraint_on(const std::string& package) const;
};

}  // namespace pyext::port
