#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pyext::project {

struct ConfigEdit {
    std::string section;
    std::optional<std::string> key;    ///< Nothing removes the section.
    std::optional<std::string> value;  ///< Nothing removes the key, and its section if then empty.
};

/// Applies `edits` to an INI file, which need not exist. The file is replaced whole, in
/// `configparser`'s layout and without its comments: an sdist's setup.cfg must match setuptools'.
void edit_config_file(const std::string& file, const std::vector<ConfigEdit>& edits);

}  // namespace pyext::project
