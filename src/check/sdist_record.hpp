#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/contents.hpp"
#include "standards/core_metadata.hpp"
#include "standards/entry_points.hpp"

namespace pyext::check {

/// What an sdist says about itself, in PKG-INFO and its .egg-info folder. A build rewrites that
/// folder, so read it first.
struct SdistRecord {
    standards::MetadataFields fields{};
    /// As Requires-Dist has them; nothing if the sdist is silent about them.
    std::optional<Strings> requirements{};
    std::vector<standards::EntryPoint> entry_points{};
    std::optional<Strings> top_level{};
    Strings sources{};

    /// Nothing if `folder` has no PKG-INFO.
    [[nodiscard]] static std::optional<SdistRecord> read(const std::string& folder);

    /// Empty if it has none.
    [[nodiscard]] std::string field(std::string_view attribute) const;
};

struct Difference {
    std::string what;  ///< A clause about the wheel, such as "lacks the package demo".
    /// A script may choose this by the Python that runs it, and the sdist was made with another.
    bool may_be_meant = false;
};

[[nodiscard]] std::vector<Difference> differences(const SdistRecord& record, const Members& wheel);

/// Whether none of the wheel's requirements rules out this `version` of `project`.
[[nodiscard]] bool allows_release(const Members& wheel, std::string_view project,
                                  std::string_view version);

}  // namespace pyext::check
