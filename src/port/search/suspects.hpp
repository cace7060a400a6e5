#pragma once

#include "port/checking/finding.hpp"
#include "port/search/selection.hpp"

namespace pyext::port {

enum class Direction : std::uint8_t { up, down };

struct Suspect {
    std::string package;
    Direction direction = Direction::up;
};

/// Whether `package` is not at a release that the input has pinned.
[[nodiscard]] bool is_newer(const std::string& package, const Selection& selection,
                            const Resolution& resolution);

/// The moves that may mend `finding`, the likeliest and mildest first.
[[nodiscard]] std::vector<Suspect> suspects_of(const Finding& finding, const Selection& selection,
                                               const Resolution& resolution, int minor);

}  // namespace pyext::port
