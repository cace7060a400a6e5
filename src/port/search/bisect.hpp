#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "port/packages/catalog.hpp"

namespace pyext::port {

enum class Fit : std::uint8_t {
    too_near,
    works,
    too_far,
    unclear,  ///< It fails in a way that may come and go, so either side may have one that works.
};
using Candidates = std::vector<const Release*>;

/// The first that works, if those that are too near come before it and those that are too far
/// after it. Null if none is found.
[[nodiscard]] inline const Release* nearest_working(const Candidates& candidates,
                                                    const std::function<Fit(const Release&)>& fit) {
    std::map<std::size_t, Fit> known;
    std::size_t best = candidates.size();
    std::size_t end = best;
    std::size_t low = 0;
    // It looks before those that are unclear, and then after them.
    for (const Fit doubt : {Fit::too_far, Fit::too_near}) {
        for (std::size_t high = end; low < high;) {
            const std::size_t middle = low + (high - low - 1) / 2;
            const Fit found =
                known.contains(middle) ? known[middle] : known[middle] = fit(*candidates[middle]);
            best = found == Fit::works ? middle : best;
            end = found == Fit::works || found == Fit::too_far ? middle : end;
            if ((found == Fit::unclear ? doubt : found) == Fit::too_near) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
    }
    return best < candidates.size() ? candidates[best] : nullptr;
}

}  // namespace pyext::port
