#pragma once

#include <string>

#include "os/error.hpp"
#include "project/config/config_value.hpp"
#include "settings/settings.hpp"

/// `[tool.pyext]` in pyproject.toml. Mistakes in it throw `ErrorKind::usage`, with their line.
namespace pyext::project {

/// Of kind `none` if the project in `folder` has no such table, or its file cannot be parsed: the
/// build has its own words for that.
[[nodiscard]] ConfigValue read_tool_table(const std::string& folder);

/// `given`, and the table's value for each setting that nobody has given. The table takes what a
/// config setting may.
[[nodiscard]] settings::Settings with_tool_table(const settings::Settings& given,
                                                 const std::string& folder);

/// For a `member` of the table named `table`, such as "tool.pyext".
[[nodiscard]] Error tool_table_fault(std::string_view table, const ConfigValue& member,
                                     const std::string& problem);
[[nodiscard]] Error unknown_tool_key(std::string_view table, const ConfigValue& member,
                                     const Strings& known);

}  // namespace pyext::project
