#pragma once

#include <optional>
#include <string>

#include "sources/installer_settings.hpp"
#include "sources/targets.hpp"
#include "standards/requirement.hpp"

namespace pyext::sources {

/// What the settings and a list say about which of one package's files may be installed.
struct ReleasePolicy {
    /// A list's `options` come after the settings.
    ReleasePolicy(const InstallerSettings& settings, bool is_uv, const ReleaseOptions& options,
                  const std::string& package);

    std::optional<bool> takes_prereleases{};  ///< If it is left open, the requirement decides.
    std::optional<bool> takes_only_wheels{};  ///< False if it takes none.
    bool prefers_wheels = false;
    bool takes_oldest = false;
    Strings hashes{};  ///< As in a `Target`.
};

struct Release {
    std::string version{};
    std::string sdist{};  ///< Its URL; empty if it has none.
    bool comes_as_wheel = false;
};

/// The one that an installer would choose for `wanted`, if there is any. `listing` is the output
/// of `_fetch.py links`.
[[nodiscard]] std::optional<Release> choose_release(const standards::Requirement& wanted,
                                                    const std::string& listing,
                                                    const ReleasePolicy& policy);

/// Whether a specifier is a single `==` or `===`, without a wildcard.
[[nodiscard]] bool is_one_version(const std::string& specifier);

}  // namespace pyext::sources
