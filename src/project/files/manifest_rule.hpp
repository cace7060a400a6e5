#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "os/text.hpp"

namespace pyext::project {

/// distutils' `convert_path`: drops empty and `.` parts, and keeps `..`.
[[nodiscard]] std::string convert_path(std::string_view path);

/// What a rule of MANIFEST.in looks at.
enum class RuleScope : std::uint8_t {
    path,       ///< include, exclude
    anywhere,   ///< global-include, global-exclude
    in_folder,  ///< recursive-include, recursive-exclude
    tree,       ///< graft, prune
};

struct RuleAction {
    std::string_view name;
    RuleScope scope;
    bool adds;
};

/// In any letter case. Throws `ErrorKind::manifest_template` for an unknown name.
[[nodiscard]] const RuleAction& find_rule_action(std::string_view name);

/// A line of MANIFEST.in is one rule for each of its patterns.
struct ManifestRule {
    RuleAction action;
    std::string pattern;
    std::string folder{};  ///< For `RuleScope::in_folder`.
    int line = 0;

    /// The warning for when it has changed nothing.
    [[nodiscard]] std::string no_effect_message() const;
};

/// At least one rule. Throws `ErrorKind::manifest_template`.
[[nodiscard]] std::vector<ManifestRule> parse_manifest_line(std::string_view line);

struct ManifestTemplate {
    std::vector<ManifestRule> rules;
    Strings problems;  ///< As in setuptools, a bad line is reported and left out.
};

/// `text` has LF line ends. `name` is what the problems call the file.
[[nodiscard]] ManifestTemplate parse_manifest_template(std::string_view text,
                                                       std::string_view name);

}  // namespace pyext::project
