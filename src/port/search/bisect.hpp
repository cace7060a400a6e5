#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "port/packages/catalog.hpp"

namespace pyext::port {

enum class Fit : std::uint8_t { too_near, works, too_far };
using Candidates = std::vector<const Release*>;

/// The first that works, if those that are too near come before it and those that are too far
/// after it. Null if none is found.
[[nodiscard]] inline const Release* nearest_working(const Candidates& candidates,
                                                    const std::function<Fit(const Release&)>& fit) {
    const Release* best = nullptr;
    for (std::size_t low = 0, high = candidates.size(); low < high;) {
        const std::size_t middle = low + (high - low - 1) / 2;
        const Fit found = fit(*candidates[middle]);
        best = found == Fit::works ? candidates[middle] : best;
        (found == Fit::too_near ? low : high) = found == Fit::too_near ? middle + 1 : middle;
    }
    return best;
}

}  // namespace pyext::port
