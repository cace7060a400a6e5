#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "archive/zip_member.hpp"
#include "os/text.hpp"

namespace pyext::commands {

/// What the install steps would put in a wheel's staging folder. A step that does not apply has an
/// empty field.
struct WheelSources {
    std::string data_dir;  ///< The names of the wheel's `.data` and `.dist-info` folders.
    std::string dist_info;
    std::string lib;        ///< The build folder,
    std::string lib_place;  ///< and the folder of the wheel that it becomes.
    std::string scripts;    ///< The folder that build_scripts filled.
    Strings headers;
    std::vector<std::pair<std::string, Strings>> data_files;
    std::string egg_info;
    Strings licence_files;
    std::string ready_dist_info;  ///< Used instead of those two.
    std::string description;      ///< The text of WHEEL.
};

/// The members, from where their files are now. Nothing if only running the steps can tell the
/// result: a file is missing, two have one name, or one would land outside its own folder.
[[nodiscard]] std::optional<std::vector<archive::ZipMember>> direct_members(
    const WheelSources& sources);

}  // namespace pyext::commands
