#pragma once

#include <string>
#include <vector>

#include "os/text.hpp"

namespace pyext::project {

/// A `.dist-info` or `.egg-info` entry, or an unpacked egg's `EGG-INFO`, found on `sys.path`.
struct InstalledDistribution {
    std::string name;  ///< Canonical, and taken from the entry's own name.
    std::string metadata_path;

    /// Read from the core metadata; empty if it has none.
    [[nodiscard]] std::string version() const;
};

/// The distributions in the folders of `search_path`, in its order. Like `importlib.metadata`, it
/// keeps the first of each name. A folder is listed again only after it has changed.
[[nodiscard]] std::vector<InstalledDistribution> installed_distributions(
    const Strings& search_path);

/// Whether pyext takes the place of the distribution with this canonical name.
[[nodiscard]] bool is_replaced_by_pyext(const std::string& name);

/// `requirements` in their normal spelling, without markers and without those that pyext replaces.
[[nodiscard]] Strings requirements_to_install(const Strings& requirements);

/// Those of them that nothing on `search_path` meets.
[[nodiscard]] Strings unmet_requirements(const Strings& requirements, const Strings& search_path);

/// The same, and also those with extras or a URL, of which an installed version says nothing.
[[nodiscard]] Strings unproven_requirements(const Strings& requirements,
                                            const Strings& search_path);

/// Throws `ErrorKind::general` unless all `requirements` are installed, naming the others and the
/// command that makes `python` install them. Markers are the caller's business.
void require_installed(const Strings& requirements, const Strings& search_path,
                       const std::string& python, const std::string& asker = "setup_requires");

}  // namespace pyext::project
