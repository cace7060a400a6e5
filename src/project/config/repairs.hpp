#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "project/config/config_value.hpp"

/// `standards/repair.hpp` for a named setting: a repair leaves a warning that gives the modern
/// spelling, and text beyond repair is a `ConfigError` that names the setting.
namespace pyext::project {

[[nodiscard]] std::string accept_version(std::string_view setting, std::string_view version,
                                         ConfigContext& context);

[[nodiscard]] std::string accept_specifiers(std::string_view setting, std::string_view specifiers,
                                            ConfigContext& context);

/// The normal form of each requirement in `texts`, which may have comments and many lines.
[[nodiscard]] Strings accept_requirements(std::string_view setting, const Strings& texts,
                                          ConfigContext& context);

/// The [project] table of `file` with its version, `requires-python` and requirements repaired.
[[nodiscard]] ConfigValue repair_project(ConfigValue project, std::string_view file,
                                         ConfigContext& context);

struct RepairNotice {
    std::string setting;
    std::string written;  ///< In quotes.
};

/// What a warning of these functions is about; nothing for any other warning.
[[nodiscard]] std::optional<RepairNotice> read_repair_notice(std::string_view warning);

}  // namespace pyext::project
