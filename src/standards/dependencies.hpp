#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "standards/requirement.hpp"

/// A project's requirements, and their two written forms: core metadata fields and requires.txt.
namespace pyext::standards {

struct Extra {
    std::string key;  ///< "name", "name:marker" or ":marker", as in `extras_require`.
    std::vector<Requirement> requirements;
};

struct Dependencies {
    std::vector<Requirement> required;
    std::vector<Extra> extras;
};

/// The Requires-Dist and Provides-Extra lines. Throws `Error` if an extra's key has an invalid
/// marker.
std::string render_dependency_fields(const Dependencies& dependencies);

/// The egg-info's requires.txt, in which markers move to the section headers.
std::string render_requires_txt(const Dependencies& dependencies);

/// The inverse of both: reads requires.txt as the values of Requires-Dist fields.
Strings requires_txt_as_requires_dist(std::string_view text);

}  // namespace pyext::standards
