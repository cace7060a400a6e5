#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "project/config/config_value.hpp"

/// pyproject.toml: [project] (PEP 621, PEP 639) and [tool.setuptools].
namespace pyext::project {

/// Whether the document has anything for setuptools. If not, none of it is checked or applied.
[[nodiscard]] bool configures_setuptools(const ConfigValue& document);

/// Throws an `Error` that names `file`, the line and the key.
void validate_pyproject(const ConfigValue& document, std::string_view file, ConfigContext& context);

struct DynamicFields {
    ConfigValue values = ConfigValue::empty(ConfigValue::Kind::table);  ///< To add to [project].
    std::string version_attribute;  ///< The `attr` that holds the version, if any.
    Strings left_to_script;         ///< Fields that only `setup()` or a plug-in can have set.
};

/// Reads the fields in `project.dynamic` from the files that [tool.setuptools.dynamic] names.
[[nodiscard]] DynamicFields read_dynamic_fields(const ConfigValue& project,
                                                const ConfigValue& directives,
                                                ConfigContext& context);

/// The groups of an entry-points file, each a table of names and targets.
[[nodiscard]] ConfigValue read_entry_point_groups(std::string_view source, std::string_view file);

/// A table of the `Distribution` and metadata attributes that [project] sets. `set_elsewhere` has
/// the fields that `setup()` or setup.cfg gave: those that are not dynamic are dropped.
[[nodiscard]] ConfigValue project_attributes(const ConfigValue& project,
                                             const Strings& set_elsewhere, ConfigContext& context);

}  // namespace pyext::project
