#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pyext::audit {

enum class Severity : std::uint8_t { note, warning, error };

[[nodiscard]] std::string_view name_of(Severity severity);
[[nodiscard]] std::optional<Severity> parse_severity(std::string_view name);

struct Rule {
    std::string_view name;  ///< "FAMILY/NAME".
    Severity severity;
    /// For a line that was only read, outside any install hook. Nothing if reading cannot find it.
    std::optional<Severity> unobserved;
    std::string_view meaning;  ///< In Markdown.

    [[nodiscard]] std::string_view family() const { return name.substr(0, name.find('/')); }
    /// The others are about upkeep.
    [[nodiscard]] bool is_about_security() const {
        return family() != "legacy" && family() != "build";
    }
};

/// In the order of a report.
[[nodiscard]] std::span<const Rule> rules();
/// Null if there is none.
[[nodiscard]] const Rule* find_rule(std::string_view name);
/// Throws `ErrorKind::internal` if there is none.
[[nodiscard]] const Rule& rule_named(std::string_view name);

/// The table in docs/audit.md.
[[nodiscard]] std::string rules_as_markdown();

}  // namespace pyext::audit
