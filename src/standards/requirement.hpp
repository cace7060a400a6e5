#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "standards/marker.hpp"
#include "standards/specifier.hpp"

/// PEP 508 requirements.
namespace pyext::standards {

struct Requirement {
    std::string name;  ///< As written.
    std::set<std::string> extras;
    SpecifierSet specifier;
    std::string url;
    std::optional<Marker> marker;

    /// Throws `Error`.
    static Requirement parse(std::string_view text);

    /// The text that goes into metadata.
    [[nodiscard]] std::string str() const;

    /// Like `str`, with the name in its canonical form.
    [[nodiscard]] std::string key() const;
};

/// The requirements in texts of any number of lines: comments and blank lines go, and a line that
/// ends in a backslash is joined to the next.
Strings requirement_lines(const Strings& texts);

}  // namespace pyext::standards
