#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "project/config/config_value.hpp"

/// The meaning of the declarative sections of setup.cfg: [metadata], [options] and [options.*].
/// Errors and warnings name the file, the line and the key.
namespace pyext::project {

struct CfgOption {
    std::string file;
    std::string_view section;  ///< Not a copy, since it may be long and have many keys.
    std::string key;
    std::string value;
};

/// What only the interpreter can still do to a value.
enum class CfgDirective : std::uint8_t {
    none,
    read_version,             ///< The value names a module's attribute.
    find_packages,            ///< See `convert_cfg_section` for "options.packages.find".
    find_namespace_packages,  ///< Likewise.
    load_commands,            ///< The value maps commands to the names of classes.
    make_specifier_set,
};

struct CfgValue {
    ConfigValue value;
    CfgDirective step = CfgDirective::none;
};

/// The attribute that a key sets: "home_page" in [metadata] sets "url".
[[nodiscard]] std::string cfg_attribute(std::string_view section, std::string_view key);

/// The value of a key in [metadata] or [options]. Keys without a syntax of their own are texts.
[[nodiscard]] CfgValue convert_cfg_option(const CfgOption& option, ConfigContext& context);

/// The value that a whole section such as [options.extras_require] stands for.
[[nodiscard]] ConfigValue convert_cfg_section(std::string_view section,
                                              const std::vector<CfgOption>& options,
                                              ConfigContext& context);

/// `key` in lower case and with underscores, unless the keys of its section are the user's own
/// names.
[[nodiscard]] std::string modern_cfg_key(std::string_view section, std::string_view key);

/// Warns if `section` would be a declarative one but for its letter case or spaces.
void check_cfg_section_name(std::string_view section, ConfigContext& context);

}  // namespace pyext::project
