#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "os/text.hpp"
#include "project/files/file_list.hpp"
#include "project/files/manifest_rule.hpp"
#include "project/files/wildcard.hpp"

namespace pyext::project {

/// The two `FileList` classes read the same rules differently. setuptools globs to add files, and
/// compares whole names. distutils filters the whole tree, and its patterns may start mid-name.
enum class ManifestDialect : std::uint8_t { setuptools, distutils };

/// Unicode's composed form (NFC). It is asked only about text that is not ASCII.
using Compose = std::function<std::string(const std::string&)>;

struct SelectionOptions {
    ManifestDialect dialect = ManifestDialect::setuptools;
    Compose compose{};
    std::optional<Strings> all_files{};  ///< Stands in for a walk of the whole project.
    EggInfoPaths egg_info = EggInfoPaths::keep;
    std::optional<StandardPruning> pruning{};  ///< Set if the caller will apply it afterwards.
};

/// The files that distutils' `include_pattern` and `exclude_pattern` act on.
[[nodiscard]] Strings filter_by_pattern(Strings files, const std::string& pattern, bool anchored,
                                        const std::optional<std::string>& folder,
                                        const SelectionOptions& options);

/// The paths that one adding rule finds in the current folder.
[[nodiscard]] Strings find_by_rule(const ManifestRule& rule, const SelectionOptions& options);

struct Selection {
    Strings files;
    std::vector<ManifestRule> idle_rules;  ///< Those known to have changed nothing.
};

/// Applies the rules to `files` in order. No rule enters a folder whose files a later rule, or the
/// pruning, would all drop.
[[nodiscard]] Selection select_files(Strings files, const std::vector<ManifestRule>& rules,
                                     const SelectionOptions& options);

/// The same for a MANIFEST.in, with a warning for each bad line and idle rule.
[[nodiscard]] Strings apply_manifest_template(Strings files, const std::string& template_file,
                                              const SelectionOptions& options);

}  // namespace pyext::project
