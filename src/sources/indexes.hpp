#pragma once

#include <optional>
#include <string>

#include "sources/installer_settings.hpp"

namespace pyext::sources {

/// Where one installer looks for packages.
struct Indexes {
    bool is_uv = false;
    Strings simple{};  ///< In the installer's own order.
    Strings flat{};    ///< Folders and pages of links.

    /// Such as "https://pypi.org/simple (pip's settings)", without passwords.
    [[nodiscard]] std::string description() const;
};

[[nodiscard]] Indexes indexes_of_pip(const InstallerSettings& settings);
/// From the index options that `uv pip compile` has written.
[[nodiscard]] Indexes indexes_of_uv(const InstallerSettings& settings, const std::string& emitted);

/// The one of the two that leaves out nothing that the user has set, or else the one whose main
/// index is set in a narrower scope. Throws `ErrorKind::usage` if there is none.
[[nodiscard]] Indexes choose_indexes(const InstallerSettings& settings, const Indexes& pip,
                                     const Indexes& uv);

}  // namespace pyext::sources
